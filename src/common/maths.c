/* Each function reduces its argument to a small range, then sums a Taylor series. */
#include "common/maths.h"

#include <stdint.h>
#include <string.h>

/* The high parts end in zero bits, so that their products with small integers are exact. */
static const double LN2_HIGH = 0x1.62e42fee00000p-1, LN2_LOW = 0x1.a39ef35793c76p-33;
static const double HALF_PI_HIGH = 0x1.921fb54400000p0, HALF_PI_LOW = 0x1.0b4611a626331p-34;

static const double INVERSE_FACTORIAL[] = {1,
                                           1,
                                           1. / 2,
                                           1. / 6,
                                           1. / 24,
                                           1. / 120,
                                           1. / 720,
                                           1. / 5040,
                                           1. / 40320,
                                           1. / 362880,
                                           1. / 3628800,
                                           1. / 39916800,
                                           1. / 479001600,
                                           1. / 6227020800,
                                           1. / 87178291200,
                                           1. / 1307674368000,
                                           1. / 20922789888000};

/* The sum of y^i / (first + 2i)! up to the term in last!. */
static inline double every_other_term(double y, int first, int last) {
    double sum = INVERSE_FACTORIAL[last];
    for (int n = last - 2; n >= first; n -= 2) sum = sum * y + INVERSE_FACTORIAL[n];
    return sum;
}

static double nearest_integer(double x) { return x + 0x1.8p52 - 0x1.8p52; }

static double power_of_two(int exponent) {
    uint64_t bits = (uint64_t)(exponent + 1023) << 52;
    double power;
    memcpy(&power, &bits, sizeof power);
    return power;
}

double evo_exp(double x) {
    if (isnan(x)) return x;
    x = evo_clamp(x, -750, 710);
    double k = nearest_integer(x * (1 / (LN2_HIGH + LN2_LOW)));
    double r = x - k * LN2_HIGH - k * LN2_LOW, square = r * r;
    double small =
        1 + (r * every_other_term(square, 1, 13) + square * every_other_term(square, 2, 12));
    int half = (int)k / 2; /* two factors reach the subnormals and infinity */
    return small * power_of_two(half) * power_of_two((int)k - half);
}

double evo_log(double x) {
    if (!(x > 0 && x < INFINITY)) return x == 0 ? -INFINITY : x > 0 ? x : NAN;
    int exponent;
    double fraction = frexp(x, &exponent);
    if (fraction < 0.70710678118654752) {
        fraction *= 2;
        exponent--;
    }
    double s = (fraction - 1) / (fraction + 1), square = s * s, fourth = square * square;
    double odd = 0, even = 0; /* of 2 atanh(s), in two chains that run side by side */
#pragma GCC unroll 5
    for (int n = 19; n >= 3; n -= 4) {
        odd = odd * fourth + 2. / n;
        even = even * fourth + 2. / (n + 2);
    }
    double rest = s * square * (odd + square * even) + exponent * LN2_LOW;
    return exponent * LN2_HIGH + (2 * s + rest);
}

double evo_pow(double base, double exponent) {
    return exponent == 0 ? 1 : evo_exp(exponent * evo_log(base));
}

void evo_sincos(double x, double *sine, double *cosine) {
    double k = nearest_integer(x * (2 / EVO_PI));
    double r = x - k * HALF_PI_HIGH - k * HALF_PI_LOW;
    double s = r * every_other_term(-r * r, 1, 15), c = every_other_term(-r * r, 0, 16);
    const double turned[4] = {s, c, -s, -c};
    int64_t quarter = (int64_t)k;
    *sine = turned[quarter & 3];
    *cosine = turned[(quarter + 1) & 3];
}
