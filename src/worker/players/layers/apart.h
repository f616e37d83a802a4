/* Plays a layer with the lanes apart: a vector is several nodes of one lane. Weights are read in
 * place, once for several lanes of the same agent. */
#pragma once

#include "layer.h"

/* A tile is as many sums as the registers hold: these lanes by these vectors of nodes. A lone lane
 * takes twice the vectors, and a layer of one vector twice the lanes, to keep eight in flight. */
enum { TILE_LANES = 4, TILE_VECTORS = LANES == 8 ? 2 : 4, IN_FLIGHT = 8 };

/* Value i of a lane is at[lane * lane_step + i * value_step]. */
typedef struct grid {
    const float *at;
    size_t lane_step, value_step;
} grid;

/* Where some lanes' values come from, and where their sums go. */
typedef struct lane_group {
    const float *weights[IN_FLIGHT], *in[IN_FLIGHT];
    vf *sums[IN_FLIGHT];
    size_t value_step;
} lane_group;

/* The sums from `node` on, for lanes of one agent. Loads that serve several lanes are masked, so
 * that the compiler does not repeat them for each. */
LANE_INLINE void sum_tile(const layer *at, const lane_group *group, size_t node, int lanes,
                          int vectors) {
    int rest = (int)(at->nodes - node);
    const float *row = group->weights[0] + at->first + node;
    vf sum[TILE_LANES][IN_FLIGHT];
#define EACH_SUM                                                                                   \
    UNROLLED                                                                                       \
    for (int j = 0; j < vectors; j++) UNROLLED                                                     \
    for (int n = 0; n < lanes; n++)
#define WEIGHT                                                                                     \
    (lanes == 1 && j + 1 < vectors ? vf_load(row + j * LANES)                                      \
                                   : vf_load_first(row + j * LANES, rest - j * LANES))
    EACH_SUM sum[n][j] = WEIGHT;
    for (size_t i = 0, end = at->sources * group->value_step; i < end; i += group->value_step) {
        row += at->nodes;
        EACH_SUM sum[n][j] = vf_fma(WEIGHT, vf_of(group->in[n][i]), sum[n][j]);
    }
    EACH_SUM group->sums[n][node / LANES + j] = sum[n][j];
#undef WEIGHT
#undef EACH_SUM
}

/* Tiles of `widest` vectors, and then of halves of that. */
LANE_INLINE void sum_row_of_tiles(const layer *at, const lane_group *group, int lanes, int widest) {
    size_t node = 0;
    for (; node + (widest - 1) * LANES < at->nodes; node += widest * LANES)
        sum_tile(at, group, node, lanes, widest);
    UNROLLED
    for (int vectors = widest / 2; vectors > 0; vectors /= 2) {
        if (node + (vectors - 1) * LANES >= at->nodes) continue;
        sum_tile(at, group, node, lanes, vectors);
        node += vectors * LANES;
    }
}

static void sum_for_one_agent(const layer *at, const lane_group *group, int lanes) {
    switch (lanes) {
    case 1: sum_row_of_tiles(at, group, 1, IN_FLIGHT); break;
    case 2: sum_row_of_tiles(at, group, 2, IN_FLIGHT / 2); break;
    case 3: sum_row_of_tiles(at, group, 3, TILE_VECTORS); break;
    default: sum_row_of_tiles(at, group, TILE_LANES, TILE_VECTORS);
    }
}

LANE_INLINE vf load_row(const float *row, int nodes, bool few) {
    return few ? vf_load_few(row, nodes) : vf_load_first(row, nodes);
}

/* A layer of one vector, for a full group of any agents. */
LANE_INLINE void sum_narrow(const layer *at, const lane_group *group, bool few) {
    int nodes = (int)at->nodes;
    size_t row = at->first;
    vf sum[IN_FLIGHT];
    UNROLLED
    for (int n = 0; n < IN_FLIGHT; n++) sum[n] = load_row(group->weights[n] + row, nodes, few);
    for (size_t i = 0, end = at->sources * group->value_step; i < end; i += group->value_step) {
        row += at->nodes;
        UNROLLED
        for (int n = 0; n < IN_FLIGHT; n++)
            sum[n] = vf_fma(load_row(group->weights[n] + row, nodes, few), vf_of(group->in[n][i]),
                            sum[n]);
    }
    UNROLLED
    for (int n = 0; n < IN_FLIGHT; n++) *group->sums[n] = sum[n];
}

static void sum_for_any_agents(const layer *at, const lane_group *group) {
    if (at->nodes <= 4)
        sum_narrow(at, group, true);
    else
        sum_narrow(at, group, false);
}

static size_t vectors_for(size_t nodes) { return (nodes + LANES - 1) / LANES; }

static inline void activate(evo_activation activation, vf *sums, size_t count) {
#define CASE(a)                                                                                    \
    case a:                                                                                        \
        for (size_t j = 0; j < count; j++) sums[j] = vf_activate(a, sums[j]);                      \
        break;
    switch (activation) { EACH_ACTIVATION(CASE) }
#undef CASE
}

/* Each lane's agent. */
typedef struct lane_agents {
    const float *weights[LANES];
    unsigned same_agent[LANES]; /* the lanes that have the same agent */
} lane_agents;

/* Gives each of the lanes `stride` vectors of `out`. */
static void play_apart(const layer *at, const lane_agents *agents, unsigned lanes, grid in, vf *out,
                       size_t stride) {
    bool narrow = at->nodes <= LANES;
    for (unsigned left = lanes; left;) {
        lane_group group = {.value_step = in.value_step};
        unsigned chosen = narrow ? left : left & agents->same_agent[__builtin_ctz(left)];
        int count = 0;
        /* A narrow layer's group is filled up with its last lane. */
        for (int lane = 0; narrow ? count < IN_FLIGHT : chosen && count < TILE_LANES; count++) {
            if (chosen) lane = __builtin_ctz(chosen);
            chosen &= chosen - 1;
            left &= ~(1U << lane);
            group.weights[count] = agents->weights[lane];
            group.in[count] = in.at + lane * in.lane_step;
            group.sums[count] = out + lane * stride;
        }
        if (narrow)
            sum_for_any_agents(at, &group);
        else
            sum_for_one_agent(at, &group, count);
    }
    EVO_EACH_LANE (lane, lanes)
        activate(at->activation, out + lane * stride, vectors_for(at->nodes));
}
