/* What wrapper.h gives Evocade. A run keeps its build, so a table of another version may turn up;
 * its game is then played an episode at a time. */
#pragma once

#include <evocade/plugin.h>

enum { EVO_LANE_STEP_VERSION = 1 };
enum {
    EVO_TURN_TERMINATED = 1,
    EVO_TURN_TRUNCATED = 2,
    EVO_TURN_WON = 4,
    EVO_TURN_ERROR = 8,
    EVO_TURN_DEFERRED = 16
};

/* A part of an episode's state. Each has a column: those of 8 bytes in `wide`, and the rest in
 * `narrow`. */
typedef struct evo_field {
    uint16_t offset, size, column;
} evo_field;

/* All arrays are [column][lane]. */
typedef struct evo_lane_arrays {
    uint32_t *narrow;
    uint64_t *wide;
    const float *action;
    float *observation, *reward;
    int32_t *flags;      /* EVO_TURN_* */
    const char **errors; /* where the flags have one */
} evo_lane_arrays;

typedef struct evo_lane_step {
    int version, lanes;
    size_t state_size; /* these four are the sizes that it was compiled for */
    int inputs, actions, action_size;
    int field_count;
    const evo_field *fields;
    /* The game's reset, with the two parts of its turn that count. */
    void (*reset)(const evo_setup *setup, void *state, uint64_t seed, float *observation,
                  const char **error);
    /* Steps every lane, so all must hold an episode that has not ended. */
    void (*step)(const evo_setup *setup, const evo_lane_arrays *arrays);
    /* Steps a lane that the other has left with EVO_TURN_DEFERRED. */
    void (*step_deferred)(const evo_setup *setup, const evo_lane_arrays *arrays, int lane);
} evo_lane_step;
