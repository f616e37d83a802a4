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
typedef struct troop {
    const float *weights[IN_FLIGHT], *in[IN_FLIGHT];
    vf *sums[IN_FLIGHT];
    size_t value_step;
} troop;

/* The sums from `node` on, for lanes of one agent. Loads that serve several lanes are masked, so
 * that the compiler does not repeat them for each. */
LANE_INLINE void sum_tile(const layer *at, const troop *of, size_t node, int lanes, int vectors) {
    int rest = (int)(at->nodes - node);
    const float *row = of->weights[0] + at->first + node;
    vf sum[TILE_LANES][IN_FLIGHT];
#define EACH_SUM                                                                                   \
    UNROLLED                                                                                       \
    for (int j = 0; j < vectors; j++) UNROLLED                                                     \
    for (int n = 0; n < lanes; n++)
#define WEIGHT                                                                                     \
    (lanes == 1 && j + 1 < vectors ? vf_load(row + j * LANES)                                      \
                                   : vf_load_first(row + j * LANES, rest - j * LANES))
    EACH_SUM sum[n][j] = WEIGHT;
    for (size_t i = 0, end = at->sources * of->value_step; i < end; i += of->value_step) {
        row += at->nodes;
        EACH_SUM sum[n][j] = vf_fma(WEIGHT, vf_of(of->in[n][i]), sum[n][j]);
    }
    EACH_SUM of->sums[n][node / LANES + j] = sum[n][j];
#undef WEIGHT
#undef EACH_SUM
}

/* Tiles of `widest` vectors, and then of halves of that. */
LANE_INLINE void sum_row_of_tiles(const layer *at, const troop *of, int lanes, int widest) {
    size_t node = 0;
    for (; node + (widest - 1) * LANES < at->nodes; node += widest * LANES)
        sum_tile(at, of, node, lanes, widest);
    UNROLLED
    for (int vectors = widest / 2; vectors > 0; vectors /= 2) {
        if (node + (vectors - 1) * LANES >= at->nodes) continue;
        sum_tile(at, of, node, lanes, vectors);
        node += vectors * LANES;
    }
}

static void sum_for_one_agent(const layer *at, const troop *of, int lanes) {
    switch (lanes) {
    case 1: sum_row_of_tiles(at, of, 1, IN_FLIGHT); break;
    case 2: sum_row_of_tiles(at, of, 2, IN_FLIGHT / 2); break;
    case 3: sum_row_of_tiles(at, of, 3, TILE_VECTORS); break;
    default: sum_row_of_tiles(at, of, TILE_LANES, TILE_VECTORS);
    }
}

LANE_INLINE vf load_row(const float *row, int nodes, bool few) {
    return few ? vf_load_few(row, nodes) : vf_load_first(row, nodes);
}

/* A layer of one vector, for a full troop of any agents. */
LANE_INLINE void sum_narrow(const layer *at, const troop *of, bool few) {
    int nodes = (int)at->nodes;
    size_t row = at->first;
    vf sum[IN_FLIGHT];
    UNROLLED
    for (int n = 0; n < IN_FLIGHT; n++) sum[n] = load_row(of->weights[n] + row, nodes, few);
    for (size_t i = 0, end = at->sources * of->value_step; i < end; i += of->value_step) {
        row += at->nodes;
        UNROLLED
        for (int n = 0; n < IN_FLIGHT; n++)
            sum[n] =
                vf_fma(load_row(of->weights[n] + row, nodes, few), vf_of(of->in[n][i]), sum[n]);
    }
    UNROLLED
    for (int n = 0; n < IN_FLIGHT; n++) *of->sums[n] = sum[n];
}

static void sum_for_any_agents(const layer *at, const troop *of) {
    if (at->nodes <= 4)
        sum_narrow(at, of, true);
    else
        sum_narrow(at, of, false);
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

/* Who is in which lane. */
typedef struct seating {
    const float *weights[LANES];
    unsigned company[LANES]; /* the lanes that have the same agent */
} seating;

/* Gives each of the lanes `stride` vectors of `out`. */
static void play_apart(const layer *at, const seating *seated, unsigned lanes, grid in, vf *out,
                       size_t stride) {
    bool narrow = at->nodes <= LANES;
    for (unsigned left = lanes; left;) {
        troop of = {.value_step = in.value_step};
        unsigned chosen = narrow ? left : left & seated->company[__builtin_ctz(left)];
        int count = 0;
        /* A narrow layer's troop is filled up with its last lane. */
        for (int lane = 0; narrow ? count < IN_FLIGHT : chosen && count < TILE_LANES; count++) {
            if (chosen) lane = __builtin_ctz(chosen);
            chosen &= chosen - 1;
            left &= ~(1U << lane);
            of.weights[count] = seated->weights[lane];
            of.in[count] = in.at + lane * in.lane_step;
            of.sums[count] = out + lane * stride;
        }
        if (narrow)
            sum_for_any_agents(at, &of);
        else
            sum_for_one_agent(at, &of, count);
    }
    EVO_EACH_LANE (lane, lanes)
        activate(at->activation, out + lane * stride, vectors_for(at->nodes));
}
