/* The functions of math.h, which includes this once for double and once for float. */

#define LN2 ((REAL)0.693147180559945309417)
#define HALF_PI ((REAL)1.57079632679489661923)
/* Adding it rounds to a whole number, which then stands in the sum's lowest bits. */
#define ROUNDER ((REAL)((BITS)3 << (FRACTION_BITS - 1)))

EVO_MATH BITS NAMED(bits)(REAL x) {
    BITS bits;
    __builtin_memcpy(&bits, &x, sizeof x);
    return bits;
}

EVO_MATH REAL NAMED(of_bits)(BITS bits) {
    REAL x;
    __builtin_memcpy(&x, &bits, sizeof x);
    return x;
}

/* NaN passes through. */
EVO_MATH REAL NAMED(within)(REAL x, REAL reach) {
    x = x > reach ? reach : x;
    return x < -reach ? -reach : x;
}

/* c[0] + c[1] x and so on, as two chains that the processor overlaps. `count` is even. */
EVO_MATH REAL NAMED(polynomial)(REAL x, const double *c, int count) {
    REAL square = x * x, even = (REAL)c[count - 2], odd = (REAL)c[count - 1];
    for (int i = count - 4; i >= 0; i -= 2) {
        even = even * square + (REAL)c[i];
        odd = odd * square + (REAL)c[i + 1];
    }
    return even + odd * x;
}

EVO_MATH REAL NAMED(fmin)(REAL a, REAL b) { return (b < a) | (a != a) ? b : a; }
EVO_MATH REAL NAMED(fmax)(REAL a, REAL b) { return (b > a) | (a != a) ? b : a; }

EVO_MATH REAL NAMED(round)(REAL x) {
    REAL below_half = NAMED(of_bits)(NAMED(bits)((REAL)0.5) - 1);
    return EXACT(trunc)(x + EXACT(copysign)(below_half, x));
}

/* sin(x + quarters * pi / 2), for 0 or 1 quarters */
EVO_MATH REAL NAMED(shifted_sin)(REAL x, BITS quarters) {
    static const double SINE[] = {
        -1. / 6,        1. / 120,        -1. / 5040,          1. / 362880,
        -1. / 39916800, 1. / 6227020800, -1. / 1307674368000, 1. / 355687428096000};
    static const double COSINE[] = {
        -1. / 2,       1. / 24,        -1. / 720,         1. / 40320,
        -1. / 3628800, 1. / 479001600, -1. / 87178291200, 1. / 20922789888000};

    REAL rounded = x * (REAL)0.636619772367581343076 + ROUNDER, k = rounded - ROUNDER;
    /* pi / 2 in three parts. The first two are short, so that their products are exact. */
    REAL r = x - k * BY_TYPE(0x1.92p0F, 0x1.921fb544p0);
    r -= k * BY_TYPE(0x1.fb4p-12F, 0x1.0b4611a6p-34);
    r -= k * BY_TYPE(0x1.4442d2p-24F, 0x1.3198a2e037073p-69);
    REAL square = r * r;
    REAL sine = r + r * square * NAMED(polynomial)(square, SINE, BY_TYPE(4, 8));
    REAL cosine = 1 + square * NAMED(polynomial)(square, COSINE, BY_TYPE(4, 8));
    /* In this form, a sine and a cosine of one angle share all but the last few operations. */
    BITS quadrant = NAMED(bits)(rounded), sign = ((quadrant + quarters) & 2) << (8 * sizeof x - 2);
    BITS swap = (NAMED(bits)(sine) ^ NAMED(bits)(cosine)) & -(quadrant & 1);
    REAL usual = NAMED(of_bits)(NAMED(bits)(quarters ? cosine : sine) ^ swap ^ sign);
    /* Beyond this, an angle has no digit of its phase left. */
    return EXACT(fabs)(x) < ROUNDER / 4 ? usual : x - x + (REAL)quarters;
}

EVO_MATH REAL NAMED(sin)(REAL x) { return NAMED(shifted_sin)(x, 0); }
EVO_MATH REAL NAMED(cos)(REAL x) { return NAMED(shifted_sin)(x, 1); }
EVO_MATH REAL NAMED(tan)(REAL x) { return NAMED(sin)(x) / NAMED(cos)(x); }

EVO_MATH REAL NAMED(atan2)(REAL y, REAL x) {
    static const double SERIES[] = {-1. / 3,  1. / 5,  -1. / 7,  1. / 9,  -1. / 11, 1. / 13,
                                    -1. / 15, 1. / 17, -1. / 19, 1. / 21, -1. / 23, 1. / 25,
                                    -1. / 27, 1. / 29, -1. / 31, 1. / 33, -1. / 35, 1. / 37};
    REAL across = EXACT(fabs)(x), up = EXACT(fabs)(y);
    REAL t = (up > across ? across : up) / (up > across ? up : across);
    t = up == across ? (up == 0 ? 0 : 1) : t;
    REAL centre = t > (REAL)0.41421356 ? 1 : 0; /* tan(pi / 8) */
    t = (t - centre) / (1 + t * centre);
    REAL angle =
        centre * (HALF_PI / 2) + (t + t * t * t * NAMED(polynomial)(t * t, SERIES, BY_TYPE(8, 18)));
    angle = up > across ? HALF_PI - angle : angle;
    angle = EXACT(copysign)(1, x) < 0 ? 2 * HALF_PI - angle : angle;
    return EXACT(copysign)(angle, y);
}

EVO_MATH REAL NAMED(atan)(REAL x) { return NAMED(atan2)(x, 1); }
EVO_MATH REAL NAMED(asin)(REAL x) { return NAMED(atan2)(x, EXACT(sqrt)((1 - x) * (1 + x))); }
EVO_MATH REAL NAMED(acos)(REAL x) { return NAMED(atan2)(EXACT(sqrt)((1 - x) * (1 + x)), x); }

/* For a whole k within the exponents' range. */
EVO_MATH REAL NAMED(two_to)(REAL k) {
    return NAMED(of_bits)((NAMED(bits)(k + ROUNDER) + BIAS) << FRACTION_BITS);
}

/* exp(r) - 1, for |r| up to ln(2) / 2. */
EVO_MATH REAL NAMED(small_expm1)(REAL r) {
    static const double SERIES[] = {1. / 2,       1. / 6,        1. / 24,        1. / 120,
                                    1. / 720,     1. / 5040,     1. / 40320,     1. / 362880,
                                    1. / 3628800, 1. / 39916800, 1. / 479001600, 1. / 6227020800};
    return r + r * r * NAMED(polynomial)(r, SERIES, BY_TYPE(6, 12));
}

/* exp(r) * 2^k. Two factors reach the subnormal numbers and infinity. */
EVO_MATH REAL NAMED(scaled_exp)(REAL r, REAL k) {
    REAL half = k * (REAL)0.5 + ROUNDER - ROUNDER;
    return (1 + NAMED(small_expm1)(r)) * NAMED(two_to)(half) * NAMED(two_to)(k - half);
}

EVO_MATH REAL NAMED(exp)(REAL x) {
    x = NAMED(within)(x, BIAS);
    REAL k = x * (1 / LN2) + ROUNDER - ROUNDER;
    REAL r = x - k * BY_TYPE(0x1.62e4p-1F, 0x1.62e42feep-1);
    return NAMED(scaled_exp)(r - k * BY_TYPE(0x1.7f7d1cp-20F, 0x1.a39ef35793c76p-33), k);
}

EVO_MATH REAL NAMED(exp2)(REAL x) {
    x = NAMED(within)(x, BIAS + 2 * FRACTION_BITS);
    REAL k = x + ROUNDER - ROUNDER;
    return NAMED(scaled_exp)((x - k) * LN2, k);
}

EVO_MATH REAL NAMED(expm1)(REAL x) {
    REAL small = NAMED(small_expm1)(x), large = NAMED(exp)(x) - 1;
    return EXACT(fabs)(x) < LN2 / 2 ? small : large;
}

EVO_MATH REAL NAMED(cosh)(REAL x) { return (NAMED(exp)(x) + NAMED(exp)(-x)) / 2; }
EVO_MATH REAL NAMED(sinh)(REAL x) { return (NAMED(expm1)(x) - NAMED(expm1)(-x)) / 2; }

EVO_MATH REAL NAMED(tanh)(REAL x) {
    REAL t = NAMED(expm1)(-2 * EXACT(fabs)(x));
    return EXACT(copysign)(t / (t + 2), x);
}

/* The logarithm of m, where x = m * 2^exponent and m is near 1. */
EVO_MATH REAL NAMED(split_log)(REAL x, REAL *exponent) {
    static const double SERIES[] = {2. / 3,  2. / 5,  2. / 7,  2. / 9,  2. / 11,
                                    2. / 13, 2. / 15, 2. / 17, 2. / 19, 2. / 21};
    const BITS ONE = (BITS)1 << FRACTION_BITS, ROOT_HALF = NAMED(bits)((REAL)0.70710678118654752);
    REAL lift = x < NAMED(of_bits)(ONE) ? FRACTION_BITS : 0; /* of a subnormal number */
    BITS bits = NAMED(bits)(x * NAMED(two_to)(lift)) + (BIAS * ONE - ROOT_HALF);
    *exponent =
        NAMED(of_bits)(NAMED(bits)(ROUNDER) + (bits >> FRACTION_BITS)) - ROUNDER - BIAS - lift;
    REAL m = NAMED(of_bits)((bits & (ONE - 1)) + ROOT_HALF), s = (m - 1) / (m + 1);
    REAL usual = 2 * s + s * s * s * NAMED(polynomial)(s * s, SERIES, BY_TYPE(4, 10));
    usual = x < (REAL)INFINITY ? usual : x;
    usual = x == 0 ? -(REAL)INFINITY : usual;
    return x < 0 ? (REAL)NAN : usual;
}

EVO_MATH REAL NAMED(log)(REAL x) {
    REAL exponent, rest = NAMED(split_log)(x, &exponent);
    return exponent * LN2 + rest;
}

EVO_MATH REAL NAMED(log2)(REAL x) {
    REAL exponent, rest = NAMED(split_log)(x, &exponent);
    return exponent + rest * (1 / LN2);
}

EVO_MATH REAL NAMED(log1p)(REAL x) {
    REAL sum = 1 + x, corrected = NAMED(log)(sum) * (x / (sum - 1));
    return (sum == 1) | (x == (REAL)INFINITY) ? x : corrected;
}

/* Small whole powers are products, so that pow(x, 2) is quick and pow(10, 3) is exactly 1000. */
EVO_MATH REAL NAMED(pow)(REAL x, REAL y) {
    double product = 1, factor = x, left = EXACT(fabs)(y);
    for (int bit = 0; bit < 6; bit++) {
        double half = __builtin_trunc(left / 2);
        product *= left - 2 * half == 1 ? factor : 1;
        factor *= factor;
        left = half;
    }
    REAL whole = (REAL)(y < 0 ? 1 / product : product);
    REAL any = (REAL)evo_math_exp(y * evo_math_log(EXACT(fabs)(x)));
    REAL sign = EXACT(trunc)(y) != y ? (REAL)NAN : EXACT(trunc)(y / 2) != y / 2 ? -1 : 1;
    any = x == 1 ? 1 : x < 0 ? sign * any : any;
    return (EXACT(trunc)(y) == y) & (EXACT(fabs)(y) < 64) ? whole : any;
}

EVO_MATH REAL NAMED(log10)(REAL x) {
    REAL near = NAMED(log)(x) * (REAL)0.434294481903251827651, whole = NAMED(round)(near);
    return NAMED(pow)(10, NAMED(within)(whole, 22)) == x ? whole : near;
}

EVO_MATH REAL NAMED(cbrt)(REAL x) {
    REAL root = EXACT(copysign)(NAMED(exp)(NAMED(log)(EXACT(fabs)(x)) / 3), x);
    REAL better = root - (root - x / (root * root)) / 3; /* a step of Newton's */
    return better == better ? better : root;
}

EVO_MATH REAL NAMED(hypot)(REAL x, REAL y) { return EXACT(sqrt)(x * x + y * y); }

#undef LN2
#undef HALF_PI
#undef ROUNDER
#undef REAL
#undef BITS
#undef FRACTION_BITS
#undef BIAS
#undef NAMED
#undef EXACT
#undef BY_TYPE
