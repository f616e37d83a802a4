/* Finds the fitness of a generation's candidates, all on the same fresh episodes. The previous
 * generation's challengers are validated alongside. */
#pragma once

#include "common/search/selection.h"
#include "master/agents/champion.h"

/* A zeroed trial is ready for use, and keeps its memory from one generation to the next. */
typedef struct evo_evaluation {
    evo_submission round; /* a method puts the candidates in round.agents */
    double
        opposed_share; /* of the episodes, split evenly among round.opponents; the rest are plain */

    /* Set by evo_evaluation_play, and good until evo_evaluation_clear. */
    evo_results results;
    evo_ranking ranking;
    uint64_t steps;       /* of the candidates' training episodes */
    uint64_t other_steps; /* of validation, and of what the generation plays after the trial */
    double mean;          /* of the finite fitnesses, on the episodes that all candidates played */

    size_t capacity;
    double *fitness, *objectives, *sums;
    uint32_t *played, *wins;
    evo_bytes *traces;
    size_t trace_capacity;
} evo_evaluation;

void evo_evaluation_clear(evo_evaluation *trial);
void evo_evaluation_free(evo_evaluation *trial);

/* `generation` counts from 0. */
evo_status evo_evaluation_play(evo_evaluation *trial, const evo_config *config,
                               evo_champion *champion, uint64_t generation,
                               evo_evaluator *evaluator, evo_evaluator_hooks hooks);

/* Gives the problem's own success test to the best candidates that won all their episodes. `solver`
 * is the first to pass, or has no data. */
evo_status evo_evaluation_examine(evo_evaluation *trial, const evo_config *config,
                                  evo_evaluator *evaluator, evo_evaluator_hooks hooks,
                                  evo_span *solver);
