/* Finds the fitness of a generation's candidates, all on the same fresh episodes. These are played
 * in `evaluation.rounds` rounds, and the worse candidates are dropped after each. */
#pragma once

#include "common/search/selection.h"
#include "master/config/config.h"
#include "master/evaluator/evaluator.h"

/* A zeroed evaluation is ready for use, and keeps its memory from one generation to the next. */
typedef struct evo_evaluation {
    evo_submission submission; /* a method puts the candidates in its agents */
    /* The share of the episodes that is played against the submission's opponents. */
    double opposed_share;
    uint32_t observed_episodes; /* about how many of a generation return their inputs' sums */

    /* Complete after the last round, and good until evo_evaluation_clear. */
    evo_results results;
    evo_ranking ranking;
    uint64_t steps;
    evo_bytes input_sums;
    double mean; /* of the finite fitnesses, on the episodes that all candidates played */

    const evo_config *config;
    uint64_t generation;
    int round;
    evo_episodes episodes; /* of the latest round */
    size_t playing;        /* candidates, from the top of the ranking */
    size_t capacity, trace_capacity;
    double *fitness, *objectives, *sums;
    uint32_t *played, *wins;
    evo_bytes *traces;
} evo_evaluation;

/* Drops the candidates. */
void evo_evaluation_clear(evo_evaluation *evaluation);
void evo_evaluation_free(evo_evaluation *evaluation);

/* Once the candidates are in. `generation` counts from 0, and `episodes` are each candidate's. */
evo_status evo_evaluation_begin(evo_evaluation *evaluation, const evo_config *config,
                                uint64_t generation, uint32_t episodes);
bool evo_evaluation_has_round(const evo_evaluation *evaluation);
/* Submits the next round, and collects it. */
evo_status evo_evaluation_submit(evo_evaluation *evaluation, evo_evaluator *evaluator);
evo_status evo_evaluation_collect(evo_evaluation *evaluation, evo_evaluator *evaluator);

/* Gives the problem's own success test to the best candidates that won all their episodes. `solver`
 * is the first to pass, or has no data. Adds to `steps`. */
evo_status evo_evaluation_find_solver(const evo_evaluation *evaluation, evo_evaluator *evaluator,
                                      evo_span *solver, uint64_t *steps);
