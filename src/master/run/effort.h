/* How many episodes a generation plays, where that follows the game's noise and cost. */
#pragma once

#include "master/run/evaluation.h"

typedef struct evo_effort {
    /* Multiples of evaluation.episodes: what the noise asks for, and what the cost allows. */
    double wanted, most;
    double validation; /* a power of two near `wanted`, which multiplies validation_episodes */
} evo_effort;

/* With NULL for `saved`, it is that of a new run. */
evo_status evo_effort_load(evo_effort *effort, const evo_state *saved);
evo_status evo_effort_save(const evo_effort *effort, const evo_config *config, evo_state *state);

uint32_t evo_effort_episodes(const evo_effort *effort, const evo_config *config,
                             uint64_t generation);
/* After a generation. Returns whether the number of validation episodes has changed. */
bool evo_effort_adapt(evo_effort *effort, const evo_evaluation *evaluation);
