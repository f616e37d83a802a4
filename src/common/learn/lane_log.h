/* The logarithm on lanes. */
#pragma once

#include "common/lane_activations.h"

/* For normal x > 0. With x = 2^k m and m near 1, log m is 2 atanh((m - 1) / (m + 1)). */
LANE_INLINE vf vf_log(vf x) {
    vi k = ((vi)x - (vi)vf_of(0.707106781F)) >> 23;
    vf m = (vf)((vu)x - ((vu)k << 23)), s = (m - 1) / (m + 1);
    vf small = s * VF_POLYNOMIAL(s * s, 2, 2.F / 3, 2.F / 5, 2.F / 7, 2.F / 9);
    return vf_fma(vf_from_vi(k), vf_of(0.693147181F), small);
}
