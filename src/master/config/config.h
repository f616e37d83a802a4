/* A run's configuration, checked and with every default filled in. */
#pragma once

#include "master/methods/shared/method.h"
#include "worker/interface/game.h"

enum { EVO_MAX_CONFIG_FILE = 16 << 20, EVO_MAX_EPISODES = 1000000 };
enum { EVO_FITNESS_SCORE, EVO_FITNESS_REWARD };

typedef struct evo_evaluation_settings {
    int episodes, candidate_steps, rounds;
    double survivors;
    int fitness;
    bool normalise;
    double validation_share;
    int validation_candidates, validation_episodes, test_episodes;
    int64_t test_seed;
    double timeout;
} evo_evaluation_settings;

typedef struct evo_stop {
    int64_t generations, evaluations, steps, total_steps, stagnation;
    double seconds, score;
} evo_stop;

typedef struct evo_checkpointing {
    int every, keep, keep_every;
} evo_checkpointing;

typedef struct evo_opposition {
    int population; /* 0 if there is no opponent */
    int panel, episodes, hall, courses;
    double share, mutation_rate;
} evo_opposition;

typedef struct evo_config {
    int64_t seed;
    evo_model model;
    cJSON *identity;          /* of the game, once it is known: see identity.h */
    const evo_method *method; /* NULL if none was named */
    void *method_settings;
    evo_opposition opponent;
    evo_evaluation_settings evaluation;
    evo_stop stop;
    evo_checkpointing checkpoint;
    cJSON *chosen; /* the settings that were fitted to the game, by section; or NULL */
} evo_config;

/* A part of the configuration whose settings depend on neither the game nor the method. */
typedef struct evo_section {
    const char *name, *summary;
    const evo_setting *settings;
    size_t offset;
    bool optional; /* without it, its settings stay zero. Its first is never zero otherwise */
} evo_section;

extern const evo_section EVO_SECTIONS[]; /* then {0} */

/* Fills a zeroed configuration, which is safe to free after a failure too. */
evo_status evo_config_from_json(evo_config *config, const cJSON *json);
/* The same, but leaves the game shut and takes it to be as `open` describes it. */
evo_status evo_config_with_game_shut(evo_config *config, const cJSON *json, const evo_model *open);
/* The same as the first, with "KEY=VALUE" overrides (then NULL; may be NULL), which change `json`.
 * `origin` names it in errors. It is to go on with the run in `folder`, if that holds one. */
evo_status evo_config_adopt_for(evo_config *config, const char *origin, cJSON *json,
                                const char *const *overrides, const char *folder);
static inline evo_status evo_config_adopt(evo_config *config, const char *origin, cJSON *json,
                                          const char *const *overrides) {
    return evo_config_adopt_for(config, origin, json, overrides, NULL);
}
/* The same from a user's file, and from a run's own. */
evo_status evo_config_load(evo_config *config, const char *path, const char *const *overrides,
                           const char *folder);
evo_status evo_config_load_stored(evo_config *config, const char *path,
                                  const char *const *overrides);
/* Changes any JSON object by "KEY=VALUE" overrides (then NULL). */
evo_status evo_apply_overrides(cJSON *json, const char *const *overrides);
evo_status evo_config_to_json(const evo_config *config, cJSON **json);
void evo_config_free(evo_config *config);

/* Gives a configuration that has only an open model the evaluation settings of a run. */
void evo_config_default_evaluation(evo_config *config);
/* Reads a "method" section into a configuration whose model has its spec. What it leaves out is as
 * in the method's table. */
evo_status evo_config_read_method(evo_config *config, const cJSON *section);

static inline evo_method_context evo_config_context(const evo_config *config) {
    return (evo_method_context){(uint64_t)config->seed, config->method_settings,
                                &config->model.spec, NULL};
}

/* The method's setting that names an agent to start from; NULL if none is named. */
static inline char *evo_config_start_from(const evo_config *config) {
    char *path = evo_settings_find(config->method->settings, config->method_settings, "start_from");
    return path && *path ? path : NULL;
}

/* The episodes that a run plays, the test's too, if each has this many steps; NaN if no stop counts
 * generations, candidates or steps. Dropping losers early can only lower it. */
double evo_config_project_episodes(const evo_config *config, double steps, double *per_generation);

/* Only the settings that decide a run's future: no paths, stop, checkpoint or test settings. */
evo_status evo_config_fixed_to_json(const evo_config *config, cJSON **json);
