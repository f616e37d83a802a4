/* Follows a user's source, and steps its game in a loop over lanes that the compiler vectorises.
 * Each turn of the loop gathers one episode's state from columns into a local copy, which the
 * compiler keeps in registers. */
#pragma once

#include "one_lane.h"

#define EVO_COLUMN_8 narrow
#define EVO_COLUMN_16 narrow
#define EVO_COLUMN_32 narrow
#define EVO_COLUMN_64 wide

#define EVO_LOAD(offset, bits, column)                                                             \
    {                                                                                              \
        uint##bits##_t word = (uint##bits##_t)a.EVO_COLUMN_##bits[(column)*stride + lane];         \
        __builtin_memcpy(state + (offset), &word, sizeof word);                                    \
    }
#define EVO_STORE(offset, bits, column)                                                            \
    {                                                                                              \
        uint##bits##_t word;                                                                       \
        __builtin_memcpy(&word, state + (offset), sizeof word);                                    \
        EVO_KEEP(a.EVO_COLUMN_##bits[(column)*stride + lane], word);                               \
    }
/* Both are read first, or Clang would choose between their addresses. */
#define EVO_KEEP(place, value)                                                                     \
    {                                                                                              \
        __typeof__(place) before = (place), after = (value);                                       \
        (place) = deferred ? before : after;                                                       \
    }
#define EVO_DESCRIBE(offset, bits, column) {offset, (bits) / 8, column},

#ifdef EVO_DEFER_ROLLS
enum { EVO_DEFERS = 1 };
#else
enum { EVO_DEFERS = 0 };
#endif

/* A short step spends its time waiting for its own results, so two batches take less than twice as
 * long as one if their instructions alternate. Only GCC can be made to order them so. */
#if EVO_SHORT_STEP && !defined __clang__
#define EVO_BATCHES 2
#else
#define EVO_BATCHES 1
#endif

enum { EVO_WIDTH = EVO_BATCHES * EVO_LANES };

EVO_INLINE void evo_call_step(const evo_setup *setup, void *state, const float *action,
                              evo_turn *turn) {
#ifdef EVO_EACH_ACTION
    /* With a step for each action, an array's index that follows from the action is a constant. */
    _Static_assert(EVO_ACTIONS > 1 && EVO_ACTIONS <= EVO_LANES / 2,
                   "it would cost more than it gains");
#define EVO_STEP_IF(n)                                                                             \
    if ((n) + 1 < EVO_ACTIONS && *action == (n))                                                   \
        evocade_plugin.step(setup, state, &(float){n}, turn);                                      \
    else
    EVO_STEP_IF(0)
    EVO_STEP_IF(1)
    EVO_STEP_IF(2)
    EVO_STEP_IF(3)
    EVO_STEP_IF(4)
    EVO_STEP_IF(5)
    EVO_STEP_IF(6) evocade_plugin.step(setup, state, &(float){EVO_ACTIONS - 1}, turn);
#else
    evocade_plugin.step(setup, state, action, turn);
#endif
}

/* As integers, magnitudes keep their order, and NaN is above them all. */
EVO_INLINE int32_t evo_magnitude(float x) {
    int32_t bits;
    __builtin_memcpy(&bits, &x, sizeof x);
    return bits & INT32_MAX;
}

EVO_INLINE int evo_is_odd(const evo_turn *turn) {
    int32_t largest = 0;
    EVO_UNROLLED for (int i = 0; i < EVO_INPUTS; i++) {
        int32_t magnitude = evo_magnitude(turn->observation[i]);
        largest = largest > magnitude ? largest : magnitude;
    }
    return (largest > evo_magnitude(EVO_LARGEST_INPUT)) |
           (evo_magnitude(turn->reward) > evo_magnitude(__FLT_MAX__));
}

#ifdef EVO_INDEPENDENT /* Clang forgets that promise when it prunes a static function's arguments  \
                        */
#define EVO_LANE_FUNCTION inline __attribute__((always_inline))
#else
#define EVO_LANE_FUNCTION EVO_INLINE
#endif

/* Returns the turn's error. In vectors, a step that has one or that defers a roll leaves its lane
 * as it was. */
EVO_LANE_FUNCTION const char *evo_step_lane(const evo_setup *setup, evo_lane_arrays a, int lane,
                                            int in_vectors) {
    const int stride = in_vectors ? EVO_WIDTH : EVO_LANES, defers = in_vectors && EVO_DEFERS;
    _Alignas(16) char state[EVO_STATE_SIZE];
    float action[EVO_ACTION_SIZE], observation[EVO_INPUTS];
    EVO_FIELDS(EVO_LOAD)
    EVO_LOAD_FLOATS(action, a.action + lane, stride);
    EVO_LOAD_FLOATS(observation, a.observation + lane, stride);
    evo_turn turn = {.observation = observation};
    if (defers) evo_deferring = 1, evo_rolled = 0;
    evo_call_step(setup, state, action, &turn);
    int deferred = (defers && evo_rolled) || (in_vectors && turn.error);
#ifdef __clang__
    /* Or it would make masked stores of what follows, which are slow on AMD's processors. */
    deferred &= ~evo_hidden_zero;
#endif
    EVO_FIELDS(EVO_STORE)
    EVO_UNROLLED for (int i = 0; i < EVO_INPUTS; i++)
        EVO_KEEP(a.observation[i * stride + lane], observation[i]);
    a.reward[lane] = turn.reward;
    a.flags[lane] = evo_flags_of(&turn) | (evo_is_odd(&turn) ? EVO_TURN_ODD : 0) |
                    (deferred ? EVO_TURN_DEFERRED : 0);
    if (defers) evo_deferring = evo_rolled = 0;
    return turn.error;
}

#define EVO_PRAGMA(text) _Pragma(#text)
#define EVO_EXPANDED_PRAGMA(text) EVO_PRAGMA(text)
#ifndef __clang__
/* Without this, GCC gives up on a step with many branches. */
#define EVO_HINTS omp simd simdlen(EVO_WIDTH)
#elif defined EVO_INDEPENDENT /* see forms.c */
#define EVO_HINTS                                                                                  \
    clang loop unroll(disable) interleave_count(1) vectorize_width(EVO_LANES)                      \
        vectorize(assume_safety)
#else
#define EVO_HINTS clang loop unroll(disable) interleave_count(1) vectorize_width(EVO_LANES)
#endif

#if EVO_BATCHES == 2
#define EVO_LOOP_FUNCTION EVO_INLINE
#else /* so that `restrict` holds */
#define EVO_LOOP_FUNCTION __attribute__((flatten, noinline)) static
#endif

EVO_LOOP_FUNCTION void evo_step_lanes(const evo_setup *shared, uint32_t *restrict narrow,
                                      uint64_t *restrict wide, const float *restrict action,
                                      float *restrict observation, float *restrict reward,
                                      int32_t *restrict flags) {
    /* Local copies, since the compiler will not move a load out of a branch. */
    evo_value values[EVO_PARAMETERS + 1];
    evo_setup setup = *shared;
    EVO_UNROLLED for (int i = 0; i < EVO_PARAMETERS; i++) values[i] = shared->settings[i];
    setup.settings = values;

    const evo_lane_arrays arrays = {narrow, wide, action, observation, reward, flags};
    EVO_EXPANDED_PRAGMA(EVO_HINTS)
    for (int lane = 0; lane < EVO_WIDTH; lane++) evo_step_lane(&setup, arrays, lane, 1);
}

#if EVO_BATCHES == 2
#include "pair.h"
#define EVO_STEP evo_step_lanes_of_pair
#else
static void evo_step_batch(const evo_setup *setup, const evo_lane_arrays *a,
                           const evo_lane_arrays *same) {
    evo_step_lanes(setup, a->narrow, a->wide, a->action, a->observation, a->reward, a->flags);
}
#define EVO_STEP evo_step_batch
#endif

static void evo_step_each(const evo_setup *setup, const evo_lane_arrays *arrays, unsigned lanes) {
    for (; lanes; lanes &= lanes - 1) {
        int lane = __builtin_ctz(lanes);
        arrays->errors[lane] = evo_step_lane(setup, *arrays, lane, 0);
        if (arrays->errors[lane]) return;
    }
}

static const evo_field EVO_FIELD_LIST[] = {EVO_FIELDS(EVO_DESCRIBE)};

EVO_API const evo_lane_step evocade_lane_step = {
    EVO_SHARED_ENTRIES,       .field_count = EVO_NARROW + EVO_WIDE,
    .fields = EVO_FIELD_LIST, .step_each = evo_step_each,
    .step = EVO_STEP,         .pairs = EVO_BATCHES == 2,
};
