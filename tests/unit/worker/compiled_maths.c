/* The maths that a user's source gets, against the C library's long double. */
#include "check.h"
#include "common/random.h"
#include "worker/user_games/compiled/embedded/math.h"

#include <float.h>

typedef struct function {
    const char *name;
    double (*ours)(double, double);
    float (*ours_in_floats)(float, float);
    long double (*reference)(long double, long double);
    double reach, floor; /* of the arguments; the size below which errors count as absolute */
    double epsilons;
} function;

#define FUNCTIONS(X)                                                                               \
    X(sin, (x), 1000, 1, 2)                                                                        \
    X(cos, (x), 1000, 1, 2)                                                                        \
    X(tan, (x), 1.5, 1, 16)                                                                        \
    X(asin, (x), 1, 0, 4)                                                                          \
    X(acos, (x), 1, 0, 4)                                                                          \
    X(atan, (x), 1e6, 0, 4)                                                                        \
    X(atan2, (x, y), 100, 0, 4)                                                                    \
    X(exp, (x), 80, 0, 2)                                                                          \
    X(exp2, (x), 120, 0, 2)                                                                        \
    X(expm1, (x), 80, 0, 8)                                                                        \
    X(log, (x), 1e30, 0, 4)                                                                        \
    X(log2, (x), 1e30, 0, 4)                                                                       \
    X(log10, (x), 1e30, 0, 4)                                                                      \
    X(log1p, (x), 100, 0, 4)                                                                       \
    X(pow, (x, y), 8, 0, 128)                                                                      \
    X(cbrt, (x), 1e30, 0, 2)                                                                       \
    X(hypot, (x, y), 1e6, 0, 2)                                                                    \
    X(sinh, (x), 80, 0, 8)                                                                         \
    X(cosh, (x), 80, 0, 4)                                                                         \
    X(tanh, (x), 80, 0, 8)                                                                         \
    X(fmin, (x, y), 10, 0, 0) X(fmax, (x, y), 10, 0, 0) X(round, (x), 1e9, 0, 0)

#define DEFINE(name, arguments, ...)                                                               \
    static double name##_in_doubles(double x, double y) {                                          \
        return (void)y, evo_math_##name arguments;                                                 \
    }                                                                                              \
    static float name##_in_floats(float x, float y) {                                              \
        return (void)y, evo_math_##name##f arguments;                                              \
    }                                                                                              \
    static long double name##_reference(long double x, long double y) {                            \
        return (void)y, name##l arguments;                                                         \
    }
FUNCTIONS(DEFINE)

#define DESCRIBE(name, arguments, ...)                                                             \
    {#name, name##_in_doubles, name##_in_floats, name##_reference, __VA_ARGS__},
static const function ALL[] = {FUNCTIONS(DESCRIBE)};

static void compare(const function *f, float x, float y) {
    long double exact = f->reference(x, y);
    const double results[] = {f->ours(x, y), f->ours_in_floats(x, y)},
                 rounded[] = {(double)exact, (float)exact}, epsilons[] = {DBL_EPSILON, FLT_EPSILON},
                 tiny[] = {DBL_MIN, FLT_MIN};
    for (int i = 0; i < 2; i++) {
        long double allowed =
            f->epsilons * epsilons[i] * fmaxl(fabsl(exact), fmaxl(f->floor, tiny[i]));
        bool right = isnan(exact)        ? isnan(results[i])
                     : isinf(rounded[i]) ? results[i] == rounded[i]
                                         : fabsl(results[i] - exact) <= allowed;
        if (!right)
            cr_assert_fail("%s%s(%a, %a) is %.17g, not %.17Lg", f->name, i ? "f" : "", x, y,
                           results[i], exact);
    }
}

/* Half of them are spread evenly, and half over many powers of ten. */
static float draw(evo_random *random, double reach) {
    double x = reach * (2 * evo_uniform(random) - 1);
    return (float)(evo_below(random, 2)
                       ? x
                       : ldexp(x, -(int)evo_below(random, reach > 1e9 ? 200 : 30)));
}

Test(compiled_maths, each_function_is_within_a_few_roundings) {
    evo_random random = evo_stream(1, EVO_TEST, 0, 0);
    for (const function *f = ALL; f < ALL + sizeof ALL / sizeof *ALL; f++)
        for (int n = 0; n < 20000; n++) {
            float x = draw(&random, f->reach);
            compare(f, x, draw(&random, f->reach));
        }
}

Test(compiled_maths, special_values_give_what_the_c_library_does) {
    const float VALUES[] = {0, 1, -1, 0.5F, -0.5F, 2, 1e-42F, INFINITY, -INFINITY, NAN};
    for (const function *f = ALL; f < ALL + sizeof ALL / sizeof *ALL; f++)
        for (int n = 0; n < 100; n++) {
            bool unusual = (f->ours == pow_in_doubles || f->ours == hypot_in_doubles) &&
                           (n % 10 > 5 || n / 10 > 5);
            if (!unusual) compare(f, VALUES[n % 10], VALUES[n / 10]);
        }
    cr_assert(pow(10, 3) == 1000 && pow(-2, 5) == -32 && log10(1000) == 3 && log2f(8) == 3);
    cr_assert(fabsf(sinf(1e30F)) <= 1 && fabs(cos(-1e300)) <= 1);
}
