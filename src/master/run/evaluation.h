/* Finds the fitness of a generation's candidates, all on the same fresh episodes. The previous
 * generation's challengers are validated alongside. */
#pragma once

#include "common/search/selection.h"
#include "master/agents/champion.h"

/* A zeroed trial is ready for use, and keeps its memory from one generation to the next. */
typedef struct evo_trial {
    evo_round round; /* a method puts the candidates in round.agents */
    double
        opposed_share; /* of the episodes, split evenly among round.opponents; the rest are plain */

    /* Set by evo_trial_play, and good until evo_trial_clear. */
    evo_verdicts verdicts;
    evo_ranking ranking;
    uint64_t steps;       /* of the candidates' training episodes */
    uint64_t other_steps; /* of validation, and of what the generation plays after the trial */
    double mean;          /* of the finite fitnesses, on the episodes that all candidates played */

    size_t capacity;
    double *fitness, *objectives, *sums;
    uint32_t *played, *wins;
    evo_bytes *traces;
    size_t trace_capacity;
} evo_trial;

void evo_trial_clear(evo_trial *trial);
void evo_trial_free(evo_trial *trial);

/* `generation` counts from 0. */
evo_status evo_trial_play(evo_trial *trial, const evo_config *config, evo_champion *champion,
                          uint64_t generation, evo_dispatch *dispatch, evo_dispatch_hooks hooks);

/* Gives the problem's own success test to the best candidates that won all their episodes. `solver`
 * is the first to pass, or has no data. */
evo_status evo_trial_examine(evo_trial *trial, const evo_config *config, evo_dispatch *dispatch,
                             evo_dispatch_hooks hooks, evo_span *solver);
