/* Networks' activations on lanes. */
#pragma once

#include "common/network.h"

#include <evocade/lane_maths.h>

/* Lambert's continued fraction, cut after nine terms: within 1e-5. */
LANE_INLINE vf vf_tanh(vf x) {
    x = vf_clamp(x, -EVO_TANH_REACH, EVO_TANH_REACH);
    vf square = x * x;
    return x * VF_POLYNOMIAL(square, EVO_TANH_NUMERATOR) /
           VF_POLYNOMIAL(square, EVO_TANH_DENOMINATOR);
}

/* For code that is compiled once for each, so that its loops hold no switch. */
#define EACH_ACTIVATION(X) X(EVO_TANH) X(EVO_RELU) X(EVO_SIGMOID) X(EVO_SOFTSIGN) X(EVO_LINEAR)

LANE_INLINE vf vf_activate(evo_activation activation, vf x) {
    switch (activation) {
    case EVO_TANH: return vf_tanh(x);
    case EVO_RELU: return vf_clamp(x, 0, EVO_MAX_VALUE);
    case EVO_SIGMOID: return vf_fma(vf_tanh(x * 0.5F), vf_of(0.5F), vf_of(0.5F));
    case EVO_SOFTSIGN: return x / (1 + vf_abs(x));
    default: return vf_clamp(x, -EVO_MAX_VALUE, EVO_MAX_VALUE);
    }
}
