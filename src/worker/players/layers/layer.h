/* One dense layer. Every way of playing it sums in the same order. */
#pragma once

#include "common/lane_maths.h"

typedef struct layer {
    size_t sources, nodes;
    size_t first; /* weight: the first node's bias */
    evo_activation activation;
} layer;

/* The switch stands outside the loop, so that a constant count of sums stays in registers. */
LANE_INLINE void activate_all(evo_activation activation, const vf *sum, vf *out, size_t count) {
#define CASE(name)                                                                                 \
    case name:                                                                                     \
        UNROLLED                                                                                   \
        for (size_t j = 0; j < count; j++) out[j] = vf_activate(name, sum[j]);                     \
        break;
    switch (activation) {
        CASE(EVO_TANH)
        CASE(EVO_RELU)
        CASE(EVO_SIGMOID)
        CASE(EVO_SOFTSIGN)
        CASE(EVO_LINEAR)
    }
#undef CASE
}
