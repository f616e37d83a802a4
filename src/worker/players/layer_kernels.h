/* One dense layer, in each of the ways that layers.c plays it. All sum in the same order. */
#pragma once

#include "common/lane_maths.h"

enum { BLOCK = 8 /* sums in flight */, ABREAST = 4 };

typedef struct layer {
    size_t inputs, outputs;
    evo_activation activation;
} layer;

LANE_INLINE vf weight_at(const void *weights, size_t index, bool shared) {
    if (shared) return vf_of(((const float *)weights)[index]);
    return ((const vf *)weights)[index];
}

/* The switch stands outside the loop, so that the sums stay in registers. */
LANE_INLINE void activate_all(evo_activation activation, const vf *sum, vf *out, int count) {
#define CASE(name)                                                                                 \
    case name:                                                                                     \
        _Pragma("GCC unroll 8") for (int j = 0; j < count; j++) out[j] =                           \
            vf_activate(name, sum[j]);                                                             \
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

/* `count` nodes of all lanes, whose biases start at weight `first`. */
LANE_INLINE void across_lanes(layer at, const void *weights, size_t first, bool shared,
                              const vf *in, vf *out, int count) {
    vf sum[BLOCK];
#pragma GCC unroll 8
    for (int j = 0; j < count; j++) sum[j] = weight_at(weights, first + j, shared);
    for (size_t i = 0; i < at.inputs; i++) {
        first += at.outputs;
#pragma GCC unroll 8
        for (int j = 0; j < count; j++)
            sum[j] = vf_fma(weight_at(weights, first + j, shared), in[i], sum[j]);
    }
    activate_all(at.activation, sum, out, count);
}

/* `count` vectors of one lane's nodes. The last holds only `last` of them. */
LANE_INLINE void across_nodes(layer at, const float *weights, const float *in, vf *out, int count,
                              int last) {
    vf sum[BLOCK];
#pragma GCC unroll 8
    for (int j = 0; j < count; j++)
        sum[j] = vf_load_first(weights + j * LANES, j + 1 < count ? LANES : last);
    for (size_t i = 0; i < at.inputs; i++) {
        weights += at.outputs;
#pragma GCC unroll 8
        for (int j = 0; j < count; j++) {
            vf weight = j + 1 < count ? vf_load(weights + j * LANES)
                                      : vf_load_first(weights + j * LANES, last);
            sum[j] = vf_fma(weight, vf_of(in[i]), sum[j]);
        }
    }
    activate_all(at.activation, sum, out, count);
}

/* A layer of no more than one vector of nodes, for ABREAST lanes. Alone, a lane's one sum would
 * wait on itself. */
LANE_INLINE void across_few_nodes(layer at, const float *const *weights, const float *const *in,
                                  vf *out) {
    vf sum[ABREAST];
#pragma GCC unroll 4
    for (int j = 0; j < ABREAST; j++) sum[j] = vf_load_first(weights[j], (int)at.outputs);
    for (size_t i = 0, row = at.outputs; i < at.inputs; i++, row += at.outputs)
#pragma GCC unroll 4
        for (int j = 0; j < ABREAST; j++)
            sum[j] =
                vf_fma(vf_load_first(weights[j] + row, (int)at.outputs), vf_of(in[j][i]), sum[j]);
    activate_all(at.activation, sum, out, ABREAST);
}

/* Calls KERNEL(n) with a constant n, so that its sums stay in registers. */
#define WITH_CONSTANT(count, KERNEL)                                                               \
    switch (count) {                                                                               \
    case 1: KERNEL(1); break;                                                                      \
    case 2: KERNEL(2); break;                                                                      \
    case 3: KERNEL(3); break;                                                                      \
    case 4: KERNEL(4); break;                                                                      \
    case 5: KERNEL(5); break;                                                                      \
    case 6: KERNEL(6); break;                                                                      \
    case 7: KERNEL(7); break;                                                                      \
    default: KERNEL(BLOCK);                                                                        \
    }
