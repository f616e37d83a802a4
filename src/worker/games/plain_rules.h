/* Plays rules that are written for one episode in all of a batch's lanes. A game includes this
 * after it has defined `game_state`, a struct of 32-bit numbers, and INPUTS, the most that it has.
 *
 * Each of the struct's words is a vector in the batch's state. A loop over the lanes gathers one
 * struct at a time and calls the rules, and the compiler vectorises that loop. For that, the rules'
 * own functions must be LANE_INLINE and their longer loops UNROLLED, and GCC needs `|` and `&` in
 * place of `||` and `&&` between floats' comparisons. Its -fopt-info-vec tells whether it worked.
 */
#pragma once

#include <evocade/lane_game.h>

typedef struct game_settings game_settings;

/* The game defines these. `step` returns whether the episode is over. */
LANE_INLINE void observe(const game_settings *rules, const game_state *state, float input[INPUTS]);
LANE_INLINE bool step(const game_settings *rules, game_state *state, float action, float *reward);

enum { STATE_WORDS = sizeof(game_state) / 4, BATCH_STATE_SIZE = STATE_WORDS * sizeof(vi) };

#ifdef __clang__
#pragma clang diagnostic ignored "-Wpass-failed" /* with one lane, or under a sanitizer */
#define VECTORISED                                                                                 \
    _Pragma("clang loop vectorize(assume_safety) vectorize_width(LANES)")                          \
        _Pragma("clang loop interleave_count(1)")
#else
#define VECTORISED _Pragma("GCC ivdep") _Pragma("GCC unroll 1")
#endif

LANE_INLINE game_state get_state(const void *vectors, int lane) {
    game_state state;
    UNROLLED
    for (size_t i = 0; i < STATE_WORDS; i++)
        memcpy((char *)&state + 4 * i, (const uint32_t *)vectors + i * LANES + lane, 4);
    return state;
}

LANE_INLINE void set_state(void *vectors, int lane, const game_state *state) {
    UNROLLED
    for (size_t i = 0; i < STATE_WORDS; i++)
        memcpy((uint32_t *)vectors + i * LANES + lane, (const char *)state + 4 * i, 4);
}

static void observe_lanes(evo_batch *batch) {
    const evo_batch b = *batch; /* a copy, which no store can change */
    float inputs[INPUTS][LANES];
    VECTORISED
    for (int lane = 0; lane < LANES; lane++) {
        game_state state = get_state(b.state, lane);
        float input[INPUTS];
        observe(b.model->settings, &state, input);
        UNROLLED
        for (int i = 0; i < INPUTS; i++) inputs[i][lane] = input[i];
    }
    int count = b.model->spec.inputs;
    UNROLLED
    for (int i = 0; i < INPUTS; i++)
        if (i < count) ((vf *)b.observation)[i] = vf_load(inputs[i]);
}

static unsigned step_lanes(evo_batch *batch) {
    const evo_batch b = *batch;
    const game_settings *rules = b.model->settings;
    int32_t over[LANES];
    VECTORISED
    for (int lane = 0; lane < LANES; lane++) {
        game_state state = get_state(b.state, lane);
        over[lane] = -step(rules, &state, b.action[lane], &b.reward[lane]);
        set_state(b.state, lane, &state);
    }
    vi ended;
    memcpy(&ended, over, sizeof ended);
    return vmask_bits(vi_less(ended, vi_of(0)));
}
