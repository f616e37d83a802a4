/* Tries plans from one position, a plan in each lane. */
#pragma once

#include "worker/game.h"
#include "worker/planner/plans.h"
#include "worker/planner/settings.h"

typedef struct evo_trial {
    double value;     /* the discounted reward, with the prospects or less the penalty for losing */
    bool lost, waits; /* its first move is to do nothing */
    float objectives[EVO_MAX_OBJECTIVES]; /* where the plan ends; only for nsga2 */
} evo_trial;

typedef struct evo_trials {
    const evo_planner_settings *settings;
    const evo_plan_form *form;
    evo_batch position, batch;
    float *actions;  /* [moves][width][lanes] */
    uint64_t frames; /* played so far, over all plans */
} evo_trials;

/* What the arguments point to must outlive the trials. Free them after a failure too. */
evo_status evo_trials_init(evo_trials *trials, const evo_model *model,
                           const evo_planner_settings *settings, const evo_plan_form *form);
void evo_trials_free(evo_trials *trials);

/* Takes one lane's position, with a future of its own made from `key`: the same for every plan,
 * and unrelated to the one that the game will have. */
void evo_trials_start_from(evo_trials *trials, const evo_batch *batch, int lane, uint64_t key);
evo_status evo_trials_run(evo_trials *trials, const double *plans, size_t count,
                          evo_trial *results);
