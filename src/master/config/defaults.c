#include "master/config/defaults.h"

#include "common/maths.h"
#include "worker/user_games/loader.h"

#include <math.h>

const char *const EVO_CHOSEN_EVALUATION[] = {"episodes",
                                             "candidate_steps",
                                             "normalise",
                                             "validation_share",
                                             "validation_candidates",
                                             "validation_episodes",
                                             NULL};

static evo_status begin(evo_config *config, const char *name, const cJSON *section,
                        evo_chooser *chooser) {
    double steps = (double)config->stop.steps, total = (double)config->stop.total_steps;
    *chooser = (evo_chooser){.spec = &config->model.spec,
                             .slow = config->model.slow,
                             .budget = steps && total ? fmin(steps, total) : steps + total,
                             .given = section};
    if (!config->chosen) EVO_TRY(evo_json_new_object(&config->chosen));
    return evo_json_add_object(config->chosen, name, &chooser->chosen);
}

evo_status evo_choose_for_method(evo_config *config, const cJSON *section) {
    evo_chooser chooser;
    EVO_TRY(begin(config, "method", section, &chooser));
    return config->method->choose ? config->method->choose(&chooser) : EVO_OK;
}

/* A budget should last some generations. With one episode each, the noise decides on any more. */
static evo_status choose_episodes(const evo_config *config, evo_chooser *chooser) {
    enum { GENERATIONS = 150, SLOW_STEPS = 500, FAST_STEPS = 8000, MOST_STEPS = 100000 };
    const int *population =
        evo_settings_find(config->method->settings, config->method_settings, "population");
    /* An outside simulator's episode may be dear however few its steps. */
    if (!chooser->budget && config->model.game->from_user && !evo_is_plugin(&config->model))
        return EVO_OK;
    double steps = chooser->slow ? SLOW_STEPS : FAST_STEPS;
    if (chooser->budget && population)
        steps = evo_clamp(floor(chooser->budget / *population / GENERATIONS), 1, MOST_STEPS);
    EVO_TRY(evo_choose_number(chooser, "candidate_steps", steps));
    if (!chooser->budget || (steps >= FAST_STEPS && !chooser->slow)) return EVO_OK;
    EVO_TRY(evo_choose_number(chooser, "episodes", 1));
    return evo_choose_number(chooser, "validation_episodes", chooser->slow ? 5 : 16);
}

/* stop.stagnation counts generations, so with it each of them is validated. */
static evo_status choose_share(const evo_config *config, evo_chooser *chooser, double share) {
    return config->stop.stagnation ? EVO_OK : evo_choose_number(chooser, "validation_share", share);
}

static bool learns_by_the_step(const evo_config *config) {
    const double *ratio =
        evo_settings_find(config->method->settings, config->method_settings, "updates_per_step");
    return ratio && *ratio > 0;
}

/* One agent plays all of a generation's episodes, and explores even in a game without chance. Its
 * play swings between generations, so it is validated often, on few episodes. */
static evo_status choose_for_one_learner(const evo_config *config, evo_chooser *chooser) {
    enum { BUDGET_FOR_EACH = 20000, LEAST_VALIDATION = 8, MOST_VALIDATION = 64 };
    double episodes = chooser->slow ? 16 : 32;
    if (chooser->budget)
        episodes = evo_clamp(floor(chooser->budget / BUDGET_FOR_EACH), 1, episodes);
    EVO_TRY(evo_choose_number(chooser, "episodes", episodes));
    if (config->model.spec.deterministic || config->evaluation.validation_episodes) return EVO_OK;
    EVO_TRY(evo_choose_number(chooser, "validation_episodes",
                              evo_clamp(6 * episodes, LEAST_VALIDATION, MOST_VALIDATION)));
    return choose_share(config, chooser, chooser->slow ? 0.2 : 0.4);
}

evo_status evo_choose_for_evaluation(evo_config *config, const cJSON *json) {
    evo_chooser chooser, method = {.given = cJSON_GetObjectItem(json, "method")};
    if (config->method->ready_agent) return EVO_OK;
    EVO_TRY(begin(config, "evaluation", cJSON_GetObjectItem(json, "evaluation"), &chooser));
    /* A program's own method keeps its weights, which must mean what they do to an evaluator. */
    if (config->method->hosted || EVO_IS_GIVEN(&method, "input_centre", "input_scale"))
        EVO_TRY(evo_choose(&chooser, "normalise", cJSON_CreateFalse()));
    /* Whoever counts the episodes has planned the rest too. */
    if (config->evaluation.episodes) return EVO_OK;
    if (learns_by_the_step(config)) return choose_for_one_learner(config, &chooser);
    if (config->model.spec.deterministic) return EVO_OK;
    if (evo_episodes_may_vary(config)) EVO_TRY(choose_episodes(config, &chooser));
    if (config->evaluation.validation_episodes) return EVO_OK;
    if (config->method->has_mean) EVO_TRY(evo_choose_number(&chooser, "validation_candidates", 1));
    return choose_share(config, &chooser, chooser.slow ? 0.05 : 0.2);
}
