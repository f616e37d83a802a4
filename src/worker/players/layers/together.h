/* Plays a layer in all lanes together: a vector is one node of every lane. The weights are floats
 * that the lanes share, or vectors with a copy for each. */
#pragma once

#include "layer.h"

enum { BLOCK = 8 /* sums in flight */ };

LANE_INLINE vf weight_at(const void *weights, size_t index, bool shared) {
    if (shared) return vf_of(((const float *)weights)[index]);
    return ((const vf *)weights)[index];
}

/* `count` nodes, whose biases are the first of the weights. */
LANE_INLINE void play_block(const layer *at, const void *weights, const vf *in, vf *out, int count,
                            bool shared) {
    vf sum[BLOCK];
    UNROLLED
    for (int j = 0; j < count; j++) sum[j] = weight_at(weights, j, shared);
    for (size_t i = 0, row = at->nodes; i < at->sources; i++, row += at->nodes) UNROLLED
    for (int j = 0; j < count; j++)
        sum[j] = vf_fma(weight_at(weights, row + j, shared), in[i], sum[j]);
    activate_all(at->activation, sum, out, count);
}

LANE_INLINE void play_layer(const layer *at, const void *weights, bool shared, const vf *in,
                            vf *out) {
    size_t size = shared ? sizeof(float) : sizeof(vf);
    for (size_t j = 0; j < at->nodes; j += BLOCK) {
        const void *first = (const char *)weights + (at->first + j) * size;
        switch (at->nodes - j) {
        case 1: play_block(at, first, in, out + j, 1, shared); break;
        case 2: play_block(at, first, in, out + j, 2, shared); break;
        case 3: play_block(at, first, in, out + j, 3, shared); break;
        case 4: play_block(at, first, in, out + j, 4, shared); break;
        case 5: play_block(at, first, in, out + j, 5, shared); break;
        case 6: play_block(at, first, in, out + j, 6, shared); break;
        case 7: play_block(at, first, in, out + j, 7, shared); break;
        default: play_block(at, first, in, out + j, BLOCK, shared);
        }
    }
}

static void play_shared(const layer *at, const float *weights, const vf *in, vf *out) {
    play_layer(at, weights, true, in, out);
}

static void play_copied(const layer *at, const vf *copies, const vf *in, vf *out) {
    play_layer(at, copies, false, in, out);
}
