/* Follows a user's source, and steps its game in a loop over lanes that the compiler vectorises.
 * Each turn of the loop gathers one episode's state from columns into a local copy, which the
 * compiler keeps in registers. The macros of sizes.h come from the probe. */
#pragma once

#include "lane_step.h"
#include "sizes.h"

#define EVO_UNROLLED _Pragma("GCC unroll 4096")
#define EVO_COLUMN_8 evo_narrow
#define EVO_COLUMN_16 evo_narrow
#define EVO_COLUMN_32 evo_narrow
#define EVO_COLUMN_64 evo_wide

#define EVO_LOAD(offset, bits, column)                                                             \
    {                                                                                              \
        uint##bits##_t word = (uint##bits##_t)EVO_COLUMN_##bits[(column)*EVO_LANES + lane];        \
        __builtin_memcpy(state + (offset), &word, sizeof word);                                    \
    }
#define EVO_STORE(offset, bits, column)                                                            \
    {                                                                                              \
        uint##bits##_t word;                                                                       \
        __builtin_memcpy(&word, state + (offset), sizeof word);                                    \
        EVO_KEEP(EVO_COLUMN_##bits[(column)*EVO_LANES + lane], word);                              \
    }
#define EVO_KEEP(place, value) ((place) = deferred ? (place) : (value))
#define EVO_DESCRIBE(offset, bits, column) {offset, (bits) / 8, column},

#define EVO_ARRAYS                                                                                 \
    uint32_t *restrict evo_narrow, uint64_t *restrict evo_wide, const float *restrict actions,     \
        float *restrict observations, float *restrict rewards, int32_t *restrict flags,            \
        const char **restrict errors
#define EVO_PASS_ARRAYS evo_narrow, evo_wide, actions, observations, rewards, flags, errors

#ifdef EVO_DEFER_ROLLS
enum { EVO_DEFERS = 1 };
#else
enum { EVO_DEFERS = 0 };
#endif

/* A step that defers a roll leaves its lane as it was. */
static inline __attribute__((always_inline)) void evo_step_lane(const evo_setup *setup, int lane,
                                                                int defers, EVO_ARRAYS) {
    _Alignas(16) char state[EVO_STATE_SIZE];
    float action[EVO_ACTION_SIZE], observation[EVO_INPUTS];
    EVO_FIELDS(EVO_LOAD)
    EVO_UNROLLED for (int i = 0; i < EVO_ACTION_SIZE; i++) action[i] =
        actions[i * EVO_LANES + lane];
    EVO_UNROLLED for (int i = 0; i < EVO_INPUTS; i++) observation[i] =
        observations[i * EVO_LANES + lane];
    evo_turn turn = {.observation = observation};
    if (defers) evo_deferring = 1, evo_rolled = 0;
#ifdef EVO_EACH_ACTION
    /* No vectoriser takes a switch. With a step for each action, a switch on the action is gone. */
    _Static_assert(EVO_ACTIONS > 1 && EVO_ACTIONS <= EVO_LANES / 2,
                   "it would cost more than it gains");
#define EVO_STEP_IF(n)                                                                             \
    if ((n) + 1 < EVO_ACTIONS && *action == (n))                                                   \
        evocade_plugin.step(setup, state, &(float){n}, &turn);                                     \
    else
    EVO_STEP_IF(0)
    EVO_STEP_IF(1)
    EVO_STEP_IF(2)
    EVO_STEP_IF(3)
    EVO_STEP_IF(4)
    EVO_STEP_IF(5)
    EVO_STEP_IF(6) evocade_plugin.step(setup, state, &(float){EVO_ACTIONS - 1}, &turn);
#else
    evocade_plugin.step(setup, state, action, &turn);
#endif
    int deferred = defers && evo_rolled;
    if (defers) evo_deferring = evo_rolled = 0;
    EVO_FIELDS(EVO_STORE)
    EVO_UNROLLED for (int i = 0; i < EVO_INPUTS; i++)
        EVO_KEEP(observations[i * EVO_LANES + lane], observation[i]);
    rewards[lane] = turn.reward;
    flags[lane] = (turn.terminated ? EVO_TURN_TERMINATED : 0) |
                  (turn.truncated ? EVO_TURN_TRUNCATED : 0) | (turn.won ? EVO_TURN_WON : 0) |
                  (turn.error ? EVO_TURN_ERROR : 0) | (deferred ? EVO_TURN_DEFERRED : 0);
    if (turn.error) errors[lane] = turn.error;
}

__attribute__((flatten, noinline)) static void evo_step_lanes(const evo_setup *shared, EVO_ARRAYS) {
    /* Local copies, since the compiler will not move a load out of a branch. */
    evo_value values[EVO_PARAMETERS + 1];
    evo_setup setup = *shared;
    EVO_UNROLLED for (int i = 0; i < EVO_PARAMETERS; i++) values[i] = shared->settings[i];
    setup.settings = values;

#ifdef __clang__
#pragma clang loop unroll(disable) vectorize_width(EVO_LANES) interleave_count(1)
#else
#pragma omp simd /* without it, GCC gives up on a step with many branches */
#endif
    for (int lane = 0; lane < EVO_LANES; lane++)
        evo_step_lane(&setup, lane, EVO_DEFERS, EVO_PASS_ARRAYS);
}

static void evo_step_arrays(const evo_setup *setup, const evo_lane_arrays *a) {
    evo_step_lanes(setup, a->narrow, a->wide, a->action, a->observation, a->reward, a->flags,
                   a->errors);
}

static void evo_step_deferred(const evo_setup *setup, const evo_lane_arrays *a, int lane) {
    if (EVO_DEFERS)
        evo_step_lane(setup, lane, 0, a->narrow, a->wide, a->action, a->observation, a->reward,
                      a->flags, a->errors);
}

static void evo_reset_one(const evo_setup *setup, void *state, uint64_t seed, float *observation,
                          const char **error) {
    evo_turn turn = {.observation = observation};
    evocade_plugin.reset(setup, state, seed, &turn);
    *error = turn.error;
}

static const evo_field EVO_FIELD_LIST[] = {EVO_FIELDS(EVO_DESCRIBE)};

EVO_API const evo_lane_step evocade_lane_step = {
    .version = EVO_LANE_STEP_VERSION,
    .lanes = EVO_LANES,
    .state_size = EVO_STATE_SIZE,
    .inputs = EVO_INPUTS,
    .actions = EVO_ACTIONS,
    .action_size = EVO_ACTION_SIZE,
    .field_count = sizeof EVO_FIELD_LIST / sizeof *EVO_FIELD_LIST,
    .fields = EVO_FIELD_LIST,
    .reset = evo_reset_one,
    .step = evo_step_arrays,
    .step_deferred = evo_step_deferred,
};
