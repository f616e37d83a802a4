/* What the files of the plugin share. */
#pragma once

#include "tasks.h"

#include <evocade/plugin.h>
#include <mujoco/mujoco.h>

enum { MAX_CONTROLS = 64 };

/* A setup's data, which no episode changes. */
typedef struct game {
    task task; /* with the settings applied */
    mjModel *model;
    evo_range ranges[MAX_CONTROLS];
} game;

typedef struct episode {
    mjData *data; /* made by the first reset, and used again by later ones */
    double x;     /* how far it had come after the last step */
} episode;

/* rules.c */
int count_inputs(const game *g);
void reset_episode(const evo_setup *setup, void *state, uint64_t seed, evo_turn *turn);
void step_episode(const evo_setup *setup, void *state, const float *action, evo_turn *turn);
void release_episode(const evo_setup *setup, void *state);

/* view.c */
void draw_episode(const evo_setup *setup, const void *state, evo_scene *scene);
