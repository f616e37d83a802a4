/* Elementary functions on lanes. They give the same bits on every instruction set. */
#pragma once

#include <evocade/lanes.h>

/* c[0] + c[1] x + c[2] x^2 and so on. */
LANE_INLINE vf vf_polynomial(vf x, const float *c, int count) {
    vf sum = vf_of(c[count - 1]);
    UNROLLED
    for (int i = count - 2; i >= 0; i--) sum = vf_fma(sum, x, vf_of(c[i]));
    return sum;
}
#define VF_POLYNOMIAL(x, ...)                                                                      \
    vf_polynomial(x, (const float[]){__VA_ARGS__}, sizeof((float[]){__VA_ARGS__}) / sizeof(float))

/* To the nearest integer, for |x| < 2^22. */
LANE_INLINE vf vf_round(vf x) { return x + 0x1.8p23F - 0x1.8p23F; }

/* Saturates outside [-87, 88]. */
LANE_INLINE vf vf_exp(vf x) {
    x = vf_clamp(x, -87, 88);
    vf k = vf_round(x * 1.44269504F);
    vf r = vf_fma(k, vf_of(2.12194440e-4F), vf_fma(k, vf_of(-0.693359375F), x));
    vf small = VF_POLYNOMIAL(r, 1, 1, 1.F / 2, 1.F / 6, 1.F / 24, 1.F / 120, 1.F / 720);
    return small * (vf)((vi_from_vf(k) + 127) << 23);
}

/* For |x| <= pi / 4. */
LANE_INLINE void vf_sincos_small(vf x, vf *sine, vf *cosine) {
    vf square = x * x;
    *sine = x * VF_POLYNOMIAL(square, 1, -1.F / 6, 1.F / 120, -1.F / 5040, 1.F / 362880);
    *cosine = VF_POLYNOMIAL(square, 1, -1.F / 2, 1.F / 24, -1.F / 720, 1.F / 40320);
}

/* For |x| < 1e4. */
LANE_INLINE void vf_sincos(vf x, vf *sine, vf *cosine) {
    vf k = vf_round(x * 0.636619772F), s, c;
    vf_sincos_small(vf_fma(k, vf_of(4.37113883e-8F), vf_fma(k, vf_of(-1.57079637F), x)), &s, &c);
    vu quarter = (vu)vi_from_vf(k);
    vmask even = vi_equal((vi)(quarter & 1), vi_of(0));
    *sine = (vf)((vu)vf_select(even, s, c) ^ (quarter & 2) << 30);
    *cosine = (vf)((vu)vf_select(even, c, s) ^ ((quarter + 1) & 2) << 30);
}
