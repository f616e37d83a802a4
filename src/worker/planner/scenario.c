#include "worker/planner/scenario.h"

#include "common/clock.h"
#include "worker/planner/planner.h"

#include <math.h>
#include <stdio.h>
#include <strings.h>

static const evo_setting POSITION[] = {
    EVO_REAL(evo_scenario, ship_x, 400, 20, 780, "where the ship starts"),
    EVO_INT(evo_scenario, horizon, 30, 1, 3000, "frames to plan"),
    EVO_LONG(evo_scenario, seed, 1, 0, EVO_MAX_LONG, "fixes the search"),
    {0},
};

/* A little way off the field is allowed: by the rules, such a bullet goes in the first frame. */
static const evo_setting BULLET[] = {
    EVO_REAL(evo_scenario_bullet, x, NAN, -200, 1000, "from the left"),
    EVO_REAL(evo_scenario_bullet, y, NAN, -200, 800, "from the top"),
    EVO_REAL(evo_scenario_bullet, vx, 0, -800, 800, "pixels a frame to the right"),
    EVO_REAL(evo_scenario_bullet, vy, 4, -600, 600, "pixels a frame downward"),
    {0},
};

static const evo_setting ENEMY[] = {
    EVO_REAL(evo_scenario_enemy, x, NAN, 0, 800, "from the left"),
    EVO_REAL(evo_scenario_enemy, y, NAN, 0, 600, "from the top"),
    EVO_INT(evo_scenario_enemy, hit_points, 1, 1, 1000, "hits that it takes"),
    {0},
};

/* A list of things that each have a place on the field. */
typedef struct list_format {
    const char *key;
    const evo_setting *table; /* starts with x and y */
    size_t size;
    int limit;
} list_format;

static evo_status read_list(const cJSON *json, list_format list, void *items, int *count) {
    const cJSON *array = cJSON_GetObjectItem(json, list.key), *item;
    if (array && !cJSON_IsArray(array)) return evo_json_refuse(array, list.key, "a list, in [ ]");
    cJSON_ArrayForEach (item, array) {
        if (*count == list.limit)
            return evo_fail(EVO_BAD_INPUT, "there are more than %d %s", list.limit, list.key);
        char place[32];
        snprintf(place, sizeof place, "%s[%d]", list.key, *count);
        double *values = (double *)((char *)items + (*count)++ * list.size);
        evo_settings_default(list.table, values);
        EVO_TRY(evo_settings_read(list.table, item, place, NULL, values));
        if (isnan(values[0]) || isnan(values[1]))
            return evo_fail(EVO_BAD_INPUT, "%s has no %s; it needs a number for both x and y",
                            place, isnan(values[0]) ? "x" : "y");
    }
    return EVO_OK;
}

/* The defaults are far larger than in a game, where each search starts from the last plan. */
static evo_status read_search(const cJSON *section, int horizon, evo_planner_settings *search) {
    evo_settings_default(EVO_PLANNER_SETTINGS, search);
    search->horizon = horizon;
    search->population = 16;
    search->generations = 512;
    search->patience = 4;
    search->restarts = true;
    search->parents = 1;
    search->crossover_rate = 0;
    EVO_TRY(evo_settings_read(EVO_PLANNER_SETTINGS, section, "method",
                              (const char *[]){"name", NULL}, search));
    const cJSON *name = cJSON_GetObjectItem(section, "name");
    if (name && !(cJSON_IsString(name) && strcasecmp(name->valuestring, "planner") == 0))
        return evo_json_refuse(name, "method.name", "\"planner\"");
    if (search->horizon != horizon)
        return evo_fail(EVO_BAD_INPUT,
                        "method.horizon is %d, but the scenario's is %d; set "
                        "\"horizon\" alone",
                        search->horizon, horizon);
    return EVO_OK;
}

evo_status evo_scenario_config_from_json(evo_scenario_config *config, const cJSON *json) {
    static const list_format BULLETS = {"bullets", BULLET, sizeof(evo_scenario_bullet),
                                        EVO_MAX_SCENARIO_BULLETS};
    static const list_format ENEMIES = {"enemies", ENEMY, sizeof(evo_scenario_enemy),
                                        EVO_MAX_SCENARIO_ENEMIES};
    if (!cJSON_IsObject(json)) return evo_json_refuse(json, "a scenario", "an object, in { }");
    EVO_TRY(evo_model_init(&config->model, EVO_ISA_PICK(evo_galaga_scenario)));
    evo_scenario *scenario = config->model.settings;
    evo_settings_default(POSITION, scenario);
    EVO_TRY(evo_settings_read(POSITION, json, "",
                              (const char *[]){"bullets", "enemies", "method", NULL}, scenario));
    EVO_TRY(read_list(json, BULLETS, scenario->bullets, &scenario->bullet_count));
    EVO_TRY(read_list(json, ENEMIES, scenario->enemies, &scenario->enemy_count));
    EVO_TRY(read_search(cJSON_GetObjectItem(json, "method"), scenario->horizon, &config->search));
    EVO_TRY(evo_model_open(&config->model));
    return evo_planner_check(&config->search, &config->model.spec);
}

void evo_scenario_config_free(evo_scenario_config *config) { evo_model_free(&config->model); }

/* Plays the actions from the start, for a fitness that no discount or penalty has touched. */
static void play_actions(evo_batch *batch, evo_solution *solution) {
    const evo_game *game = batch->model->game;
    game->reset(batch, 0, &(evo_episode){0});
    batch->live = 1;
    solution->fitness = 0;
    for (int frame = 0; batch->live; frame++) {
        batch->action[0] = (float)solution->actions[frame];
        batch->live &= ~game->step(batch);
        solution->fitness += batch->reward[0];
    }
    evo_outcome outcome = {0};
    game->outcome(batch, 0, &outcome);
    solution->survived = (int)outcome.objectives[0];
}

/* Keeps only the shots that earn something. A search leaves many others, since firing is free. */
static void drop_useless_shots(evo_batch *batch, int horizon, evo_solution *solution) {
    int *actions = solution->actions;
    for (int frame = 0, loaded = 0; frame < horizon; frame++) {
        if (frame < loaded)
            actions[frame] %= EVO_GALAGA_FIRE;
        else if (actions[frame] >= EVO_GALAGA_FIRE)
            loaded = frame + EVO_GALAGA_RELOAD;
    }
    play_actions(batch, solution);
    for (int frame = 0; frame < horizon; frame++) {
        if (actions[frame] < EVO_GALAGA_FIRE) continue;
        evo_solution without = *solution;
        actions[frame] -= EVO_GALAGA_FIRE;
        play_actions(batch, &without);
        if (without.fitness < solution->fitness - 1e-3)
            actions[frame] += EVO_GALAGA_FIRE;
        else
            *solution = without;
    }
}

evo_status evo_scenario_solve(const evo_scenario_config *config, evo_solution *solution) {
    const evo_scenario *scenario = config->model.settings;
    EVO_AUTO(evo_batch) batch = {0};
    EVO_AUTO(evo_planner_pointer) planner = NULL;
    EVO_TRY(EVO_NEW(solution->actions, scenario->horizon));
    EVO_TRY(evo_batch_init(&batch, &config->model));
    EVO_TRY(evo_planner_create(&config->model, &config->search, &planner));
    evo_planner_begin(planner, scenario->seed);
    config->model.game->reset(&batch, 0, &(evo_episode){0});
    batch.live = 1;

    evo_plan plan;
    double start = evo_seconds();
    EVO_TRY(evo_planner_search(planner, &batch, 0, &plan));
    solution->seconds = evo_seconds() - start;
    solution->simulated = evo_planner_frames(planner);
    for (int frame = 0; frame < scenario->horizon; frame++)
        solution->actions[frame] = (int)plan.actions[frame / config->search.hold];
    drop_useless_shots(&batch, scenario->horizon, solution);
    return EVO_OK;
}

void evo_solution_free(evo_solution *solution) { free(solution->actions); }
