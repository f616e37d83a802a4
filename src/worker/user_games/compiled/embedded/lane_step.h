/* What wrapper.h and rows.h give Evocade. A run keeps its build, so a table of another version may
 * turn up; its game is then played an episode at a time. */
#pragma once

#include <evocade/plugin.h>

enum { EVO_LANE_STEP_VERSION = 2 };
enum {
    EVO_TURN_TERMINATED = 1,
    EVO_TURN_TRUNCATED = 2,
    EVO_TURN_WON = 4,
    EVO_TURN_ERROR = 8,
    EVO_TURN_DEFERRED = 16,
    EVO_TURN_ODD =
        32 /* of a vectorised game: an input is over the largest, or the reward is not finite */
};
#define EVO_LARGEST_INPUT 1e9F

/* A part of an episode's state. Each has a column: those of 8 bytes in `wide`, and the rest in
 * `narrow`. */
typedef struct evo_field {
    uint16_t offset, size, column;
} evo_field;

/* The arrays are [column][lane]. Without fields, `wide` holds each lane's whole state as a row. */
typedef struct evo_lane_arrays {
    uint32_t *narrow;
    uint64_t *wide;
    const float *action;
    float *observation, *reward;
    int32_t *flags;      /* EVO_TURN_* */
    const char **errors; /* where the flags have one */
} evo_lane_arrays;

/* A row is aligned as a plugin's state is. */
static inline size_t evo_row_size(size_t state_size) { return (state_size + 63) / 64 * 64; }

typedef struct evo_lane_step {
    int version, lanes;
    size_t state_size; /* these four are the sizes that it was compiled for */
    int inputs, actions, action_size;
    int field_count; /* 0 if it is not vectorised */
    const evo_field *fields;
    /* The game's reset, with the two parts of its turn that count. */
    void (*reset)(const evo_setup *setup, void *state, uint64_t seed, float *observation,
                  const char **error);
    /* Steps the lanes that have a bit, one after another, until one gives an error. */
    void (*step_each)(const evo_setup *setup, const evo_lane_arrays *arrays, unsigned lanes);
    /* If it is vectorised: steps every lane, so all must hold an episode that has not ended. It
     * leaves a lane with EVO_TURN_DEFERRED as it was, for `step_each`. Without `pairs`, both
     * arrays must be the same; with it they may be. */
    void (*step)(const evo_setup *setup, const evo_lane_arrays *first,
                 const evo_lane_arrays *second);
    int pairs;
} evo_lane_step;
