/* The planner's settings, which are all that an EVO_AGENT_PLANNER holds. */
#pragma once

#include "common/game_spec.h"
#include "common/settings.h"

enum { EVO_PLAN_BY_GA, EVO_PLAN_BY_CMAES, EVO_PLAN_BY_NSGA2, EVO_PLAN_AT_RANDOM };
enum { EVO_MAX_HORIZON = 10000 };

/* It travels as bytes, so it has no padding. */
typedef struct evo_planner_settings {
    int search, horizon, hold;
    int population, generations, patience;
    int tournament, parents, favour;
    bool restarts, lazy, unused[2];
    double crossover_rate, mutation_rate;
    double discount, prospects, loss_penalty;
} evo_planner_settings;

extern const evo_setting EVO_PLANNER_SETTINGS[];

/* How many actions a plan has. */
static inline int evo_planner_moves(const evo_planner_settings *settings) {
    return (settings->horizon + settings->hold - 1) / settings->hold;
}

/* Refuses settings that do not fit each other or the game, and a game that cannot be planned. */
evo_status evo_planner_check(const evo_planner_settings *settings, const evo_game_spec *spec);

evo_status evo_planner_write_agent(const evo_planner_settings *settings, evo_bytes *agent);
/* Takes the agent from the front of `bytes`. */
evo_status evo_planner_take_agent(evo_span *bytes, evo_planner_settings *settings);
