/* A chain of cells whose Q-values are known, and a DQN run on it. */
#pragma once

#include "master/methods/dqn/dqn.h"
#include "worker/interface/game.h"

enum { CELLS = 5, LEFT = 0, RIGHT = 1, TIME_LIMIT = 4, EPISODES = 40 };

/* An episode starts in any cell. Leaving the last to the right ends it. Pushing left in the first
 * earns a little each time, which is worth more only to one who looks past the time limit. The
 * observation is a flag for each cell, but the last cell's is 0.5. */
float chain_reward(int cell, int action);
/* CELLS at the end. */
int chain_next(int cell, int action);
int chain_cell(const float *observation);

typedef struct chain_run {
    evo_model model;
    evo_dqn_settings settings;
    evo_method_context context;
    evo_dqn *dqn;
    uint64_t generation;
    evo_bytes traces[EPISODES];
} chain_run;

extern const evo_method evo_method_dqn;
extern int chain_breaks_at; /* the step at which the simulator fails; 0 for never */

void chain_start(chain_run *run, const char *settings);
/* Replaces the method with one that is loaded from `state`. */
evo_status chain_load(chain_run *run, const evo_state *state);
void chain_play(chain_run *run, evo_span agent);
void chain_train(chain_run *run, int generations);
void chain_run_free(chain_run *run);
