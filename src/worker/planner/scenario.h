/* One Galaga position, played by the game's rules with enemies that stay still and do not fire. */
#pragma once

#include "worker/interface/game.h"
#include "worker/planner/settings.h"

enum { EVO_MAX_SCENARIO_BULLETS = 4096, EVO_MAX_SCENARIO_ENEMIES = 1024 };
/* What firing adds to a move's action, and the fewest frames from one shot to the next. */
enum { EVO_GALAGA_FIRE = 3, EVO_GALAGA_RELOAD = 8 };

typedef struct evo_scenario_bullet {
    double x, y, vx, vy;
} evo_scenario_bullet;

typedef struct evo_scenario_enemy {
    double x, y;
    int hit_points;
} evo_scenario_enemy;

typedef struct evo_scenario {
    int64_t seed; /* the planner's: the position itself is deterministic */
    double ship_x;
    int horizon, bullet_count, enemy_count;
    evo_scenario_bullet bullets[EVO_MAX_SCENARIO_BULLETS];
    evo_scenario_enemy enemies[EVO_MAX_SCENARIO_ENEMIES];
} evo_scenario;

/* A game whose settings are an evo_scenario, and whose episode lasts for the horizon. It is for
 * planning, so it has no observation and is not among the games that can be trained on. */
EVO_ISA_DECLARE(evo_game, evo_galaga_scenario);

/* A scenario as its file gives it, with the search that is to solve it. */
typedef struct evo_scenario_config {
    evo_model model;
    evo_planner_settings search;
} evo_scenario_config;

typedef struct evo_solution {
    int *actions;   /* [horizon] */
    double fitness; /* the plain sum of the rewards */
    int survived;   /* frames */
    double seconds; /* of the search alone */
    uint64_t simulated;
} evo_solution;

/* Free either after a failure too. */
evo_status evo_scenario_config_from_json(evo_scenario_config *config, const cJSON *json);
void evo_scenario_config_free(evo_scenario_config *config);
evo_status evo_scenario_solve(const evo_scenario_config *config, evo_solution *solution);
void evo_solution_free(evo_solution *solution);
