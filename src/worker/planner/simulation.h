/* Simulates plans from one position, a plan in each lane. */
#pragma once

#include "worker/interface/game.h"
#include "worker/planner/plans.h"
#include "worker/planner/settings.h"

typedef struct evo_plan_result {
    double value;     /* the discounted reward, with the prospects or less the penalty for losing */
    bool lost, waits; /* `waits`: its first move is to do nothing */
    float objectives[EVO_MAX_OBJECTIVES]; /* where the plan ends; only for nsga2 */
} evo_plan_result;

typedef struct evo_simulation {
    const evo_planner_settings *settings;
    const evo_plan_form *form;
    evo_batch position, batch;
    float *actions;  /* [moves][width][lanes] */
    uint64_t frames; /* played so far, over all plans */
} evo_simulation;

/* What the arguments point to must outlive the simulation. Free it after a failure too. */
evo_status evo_simulation_init(evo_simulation *simulation, const evo_model *model,
                               const evo_planner_settings *settings, const evo_plan_form *form);
void evo_simulation_free(evo_simulation *simulation);

/* Copies one lane's position and reseeds it with `key`. Every plan then gets the same random draws,
 * which are unrelated to those that the game will make. */
void evo_simulation_start_from(evo_simulation *simulation, const evo_batch *batch, int lane,
                               uint64_t key);
evo_status evo_simulation_run(evo_simulation *simulation, const double *plans, size_t count,
                              evo_plan_result *results);
