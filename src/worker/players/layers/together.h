/* Plays a layer in all lanes together: a vector is one node of every lane. The weights are floats
 * that the lanes share, or vectors with a copy for each. */
#pragma once

#include "layer.h"

enum { BLOCK_NODES = 8 /* sums in flight */ };
typedef enum sharing { COPIED, SHARED } sharing;

typedef struct block block;
typedef void block_kernel(const block *at, const void *weights);

/* A few nodes of a layer. Its offsets are computed beforehand, since for a small network that would
 * take longer than the sums. */
struct block {
    block_kernel *const *kernels; /* by sharing */
    size_t nodes;
    size_t first, row; /* in the agent's weights: the first bias, and from a source to the next */
    size_t first_copy; /* the copies follow each other in the order of their use */
    const vf *in, *in_end;
    vf *out;
};

LANE_INLINE vf weight_at(const void *weights, size_t index, sharing how) {
    if (how == SHARED) return vf_of(((const float *)weights)[index]);
    return ((const vf *)weights)[index];
}

LANE_INLINE void play_block(const block *at, const void *weights, sharing how, int nodes,
                            evo_activation activation) {
    const char *row = (const char *)weights +
                      (how == SHARED ? at->first * sizeof(float) : at->first_copy * sizeof(vf));
    size_t row_size = how == SHARED ? at->row * sizeof(float) : nodes * sizeof(vf);
    vf sum[BLOCK_NODES], *out = at->out;
    UNROLLED
    for (int j = 0; j < nodes; j++) sum[j] = weight_at(row, j, how);
    const vf *in = at->in;
    do {
        row += row_size;
        UNROLLED
        for (int j = 0; j < nodes; j++) sum[j] = vf_fma(weight_at(row, j, how), *in, sum[j]);
    } while (++in < at->in_end);
    UNROLLED
    for (int j = 0; j < nodes; j++) out[j] = vf_activate(activation, sum[j]);
}

/* A kernel for each activation, count of nodes and sharing. */
#define EACH_COUNT(X, a) X(a, 1) X(a, 2) X(a, 3) X(a, 4) X(a, 5) X(a, 6) X(a, 7) X(a, 8)
#define DEFINE_ONE(a, nodes, how)                                                                  \
    static void block_##a##_##nodes##_##how(const block *at, const void *weights) {                \
        play_block(at, weights, how, nodes, a);                                                    \
    }
#define DEFINE_BOTH(a, nodes) DEFINE_ONE(a, nodes, COPIED) DEFINE_ONE(a, nodes, SHARED)
#define DEFINE_ALL(a) EACH_COUNT(DEFINE_BOTH, a)
#define NAME_BOTH(a, nodes) {block_##a##_##nodes##_COPIED, block_##a##_##nodes##_SHARED},
#define NAME_ALL(a) [a] = {EACH_COUNT(NAME_BOTH, a)},
EACH_ACTIVATION(DEFINE_ALL)
static block_kernel *const BLOCK_KERNELS[][BLOCK_NODES][2] = {EACH_ACTIVATION(NAME_ALL)};

static inline size_t blocks_for(size_t nodes) { return (nodes + BLOCK_NODES - 1) / BLOCK_NODES; }

/* Writes the layer's blocks, and returns their end. */
static block *plan_blocks(const layer *at, const vf *in, vf *out, block *next) {
    for (size_t j = 0; j < at->nodes; j += BLOCK_NODES) {
        size_t nodes = EVO_MIN(at->nodes - j, BLOCK_NODES);
        *next++ = (block){.kernels = BLOCK_KERNELS[at->activation][nodes - 1],
                          .nodes = nodes,
                          .first = at->first + j,
                          .row = at->nodes,
                          .first_copy = at->first + j * (1 + at->sources),
                          .in = in,
                          .in_end = in + at->sources,
                          .out = out + j};
    }
    return next;
}

static inline void copy_block(const block *at, const float *weights, unsigned lanes, vf *copies) {
    vmask chosen = vmask_of_bits(lanes);
    size_t nodes = at->nodes, row = at->row, rows = 1 + at->in_end - at->in;
    if (nodes == row) { /* the whole layer, which needs no reordering */
        nodes *= rows;
        rows = 1;
    }
    copies += at->first_copy;
    for (weights += at->first; rows--; weights += row, copies += nodes)
        for (size_t j = 0; j < nodes; j++)
            copies[j] = vf_select(chosen, vf_of(weights[j]), copies[j]);
}
