/* The explorer: a layered network that sometimes acts at random, and records its episodes. */
#pragma once

#include "common/game_spec.h"

/* On the wire, an EVO_AGENT_LAYERS follows. */
typedef struct evo_explorer_header {
    uint32_t kind;
    float epsilon; /* the chance of a random action */
} evo_explorer_header;

/* An episode's trace is a frame for each step, and then a closing frame, which has one of these
 * for an action. The values are stored in checkpoints. */
enum {
    EVO_FRAME_END = -1, /* a true end: nothing more was to be had */
    EVO_FRAME_CUT = -2, /* time ran out; the observation is where the last step led */
};

typedef struct evo_frame {
    int32_t action;      /* 0 for several choices: their options follow the observation */
    float reward;        /* that the action earned; within EVO_MAX_VALUE */
    float observation[]; /* before the action */
} evo_frame;

/* The floats of a frame's `observation`. */
static inline int evo_frame_width(const evo_game_spec *spec) {
    return spec->inputs + (spec->actions ? 0 : spec->controls);
}

static inline size_t evo_frame_size(int width) { return sizeof(evo_frame) + width * sizeof(float); }
