/* What wrapper.h and rows.h share: the calls of a user's game for one lane. The macros of sizes.h
 * come from the probe. */
#pragma once

#include "lane_step.h"
#include "sizes.h"

#define EVO_INLINE static inline __attribute__((always_inline))
#define EVO_UNROLLED _Pragma("GCC unroll 4096")

/* Fills an array from one lane's place in columns of `width` lanes. In a function, Clang would
 * unroll the loop before it knew the count. */
#define EVO_LOAD_FLOATS(array, columns, width)                                                     \
    EVO_UNROLLED for (size_t i = 0; i < sizeof(array) / sizeof(float); i++)(array)[i] =            \
        (columns)[i * (width)]

EVO_INLINE int32_t evo_flags_of(const evo_turn *turn) {
    return (turn->terminated ? EVO_TURN_TERMINATED : 0) |
           (turn->truncated ? EVO_TURN_TRUNCATED : 0) | (turn->won ? EVO_TURN_WON : 0) |
           (turn->error ? EVO_TURN_ERROR : 0);
}

static void evo_reset_one(const evo_setup *setup, void *state, uint64_t seed, float *observation,
                          const char **error) {
    evo_turn turn = {.observation = observation};
    evocade_plugin.reset(setup, state, seed, &turn);
    *error = turn.error;
}

#define EVO_SHARED_ENTRIES                                                                         \
    .version = EVO_LANE_STEP_VERSION, .lanes = EVO_LANES, .state_size = EVO_STATE_SIZE,            \
    .inputs = EVO_INPUTS, .actions = EVO_ACTIONS, .action_size = EVO_ACTION_SIZE,                  \
    .reset = evo_reset_one
