/* Rank 0's side of playing rounds, alone or with workers. */
#pragma once

#include "master/evaluator/submission.h"
#include "worker/game.h"

typedef struct evo_evaluator evo_evaluator;

typedef struct evo_evaluator_options {
    bool sum_rewards;
    bool alone; /* leave the workers be, even if there are some */
} evo_evaluator_options;

/* Has every worker open the model's game. One evaluator at a time may use the workers. */
evo_status evo_evaluator_create(const evo_model *model, evo_evaluator_options options,
                                evo_evaluator **evaluator);
/* Takes NULL. The workers go back to waiting for another evaluator. */
void evo_evaluator_destroy(evo_evaluator *evaluator);

/* All are optional. */
typedef struct evo_evaluator_hooks {
    void *context;
    evo_status (*meanwhile)(void *context); /* called once, as soon as the workers have work */
    /* Called often. Anything but EVO_OK drops the round, and is returned. */
    evo_status (*poll)(void *context);
    evo_status (*played)(void *context,
                         const evo_submission *round); /* once it has all its results */
} evo_evaluator_hooks;

/* Sets every job's results. They do not depend on the ranks or on who played what. */
evo_status evo_evaluator_play(evo_evaluator *evaluator, evo_submission *round,
                              evo_evaluator_hooks hooks);
/* Whether two ranks have played the same episodes with different results. */
bool evo_evaluator_saw_mismatch(const evo_evaluator *evaluator);
