/* libm's transcendental functions give different bits on different processors, so whatever can
 * reach a run's state uses these. sqrt, fabs, floor and fma are exact, and safe to take from libm.
 */
#pragma once

#include <evocade/macros.h>

#include <math.h>

double evo_exp(double x);
double evo_log(double x);
/* For base >= 0. */
double evo_pow(double base, double exponent);
/* For |x| < 1e6. */
void evo_sincos(double x, double *sine, double *cosine);

static inline double evo_clamp(double x, double low, double high) {
    return x < low ? low : x > high ? high : x;
}
