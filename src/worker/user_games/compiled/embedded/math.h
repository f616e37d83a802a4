/* Stands in for <math.h> when a user's source is compiled. The C library's elementary functions
 * give other bits on other machines, and a call of one keeps a loop from being vectorised. These
 * use only exactly rounded operations, and have no branches. */
#pragma once

#include_next <math.h>
#include <stdint.h>

#define EVO_MATH static inline __attribute__((always_inline, unused))

#define REAL double
#define BITS uint64_t
#define FRACTION_BITS 52
#define BIAS 1023
#define NAMED(name) evo_math_##name
#define EXACT(name) __builtin_##name
#define BY_TYPE(for_float, for_double) (for_double)
#include "math_of_type.h"

#define REAL float
#define BITS uint32_t
#define FRACTION_BITS 23
#define BIAS 127
#define NAMED(name) evo_math_##name##f
#define EXACT(name) __builtin_##name##f
#define BY_TYPE(for_float, for_double) (for_float)
#include "math_of_type.h"

#define sin(...) evo_math_sin(__VA_ARGS__)
#define sinf(...) evo_math_sinf(__VA_ARGS__)
#define cos(...) evo_math_cos(__VA_ARGS__)
#define cosf(...) evo_math_cosf(__VA_ARGS__)
#define tan(...) evo_math_tan(__VA_ARGS__)
#define tanf(...) evo_math_tanf(__VA_ARGS__)
#define asin(...) evo_math_asin(__VA_ARGS__)
#define asinf(...) evo_math_asinf(__VA_ARGS__)
#define acos(...) evo_math_acos(__VA_ARGS__)
#define acosf(...) evo_math_acosf(__VA_ARGS__)
#define atan(...) evo_math_atan(__VA_ARGS__)
#define atanf(...) evo_math_atanf(__VA_ARGS__)
#define atan2(...) evo_math_atan2(__VA_ARGS__)
#define atan2f(...) evo_math_atan2f(__VA_ARGS__)
#define exp(...) evo_math_exp(__VA_ARGS__)
#define expf(...) evo_math_expf(__VA_ARGS__)
#define exp2(...) evo_math_exp2(__VA_ARGS__)
#define exp2f(...) evo_math_exp2f(__VA_ARGS__)
#define expm1(...) evo_math_expm1(__VA_ARGS__)
#define expm1f(...) evo_math_expm1f(__VA_ARGS__)
#define log(...) evo_math_log(__VA_ARGS__)
#define logf(...) evo_math_logf(__VA_ARGS__)
#define log2(...) evo_math_log2(__VA_ARGS__)
#define log2f(...) evo_math_log2f(__VA_ARGS__)
#define log10(...) evo_math_log10(__VA_ARGS__)
#define log10f(...) evo_math_log10f(__VA_ARGS__)
#define log1p(...) evo_math_log1p(__VA_ARGS__)
#define log1pf(...) evo_math_log1pf(__VA_ARGS__)
#define pow(...) evo_math_pow(__VA_ARGS__)
#define powf(...) evo_math_powf(__VA_ARGS__)
#define cbrt(...) evo_math_cbrt(__VA_ARGS__)
#define cbrtf(...) evo_math_cbrtf(__VA_ARGS__)
#define hypot(...) evo_math_hypot(__VA_ARGS__)
#define hypotf(...) evo_math_hypotf(__VA_ARGS__)
#define sinh(...) evo_math_sinh(__VA_ARGS__)
#define sinhf(...) evo_math_sinhf(__VA_ARGS__)
#define cosh(...) evo_math_cosh(__VA_ARGS__)
#define coshf(...) evo_math_coshf(__VA_ARGS__)
#define tanh(...) evo_math_tanh(__VA_ARGS__)
#define tanhf(...) evo_math_tanhf(__VA_ARGS__)
#define fmin(...) evo_math_fmin(__VA_ARGS__)
#define fminf(...) evo_math_fminf(__VA_ARGS__)
#define fmax(...) evo_math_fmax(__VA_ARGS__)
#define fmaxf(...) evo_math_fmaxf(__VA_ARGS__)
#define round(...) evo_math_round(__VA_ARGS__)
#define roundf(...) evo_math_roundf(__VA_ARGS__)

/* A call of one of these is a compiler's error, which names it. */
#define asinh(...) evocade_has_no_reproducible_asinh
#define asinhf(...) evocade_has_no_reproducible_asinhf
#define acosh(...) evocade_has_no_reproducible_acosh
#define acoshf(...) evocade_has_no_reproducible_acoshf
#define atanh(...) evocade_has_no_reproducible_atanh
#define atanhf(...) evocade_has_no_reproducible_atanhf
#define erf(...) evocade_has_no_reproducible_erf
#define erff(...) evocade_has_no_reproducible_erff
#define erfc(...) evocade_has_no_reproducible_erfc
#define erfcf(...) evocade_has_no_reproducible_erfcf
#define lgamma(...) evocade_has_no_reproducible_lgamma
#define lgammaf(...) evocade_has_no_reproducible_lgammaf
#define tgamma(...) evocade_has_no_reproducible_tgamma
#define tgammaf(...) evocade_has_no_reproducible_tgammaf
