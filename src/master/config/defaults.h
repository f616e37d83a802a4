/* Fits the settings that a configuration leaves out to its game, its method and its budget. */
#pragma once

#include "master/config/config.h"

/* The keys of "evaluation" that may be chosen; then NULL. */
extern const char *const EVO_CHOSEN_EVALUATION[];

/* Both add their section to config->chosen. The first needs the method, and the second its
 * prepared settings. `json` is the whole configuration. */
evo_status evo_choose_for_method(evo_config *config, const cJSON *section);
evo_status evo_choose_for_evaluation(evo_config *config, const cJSON *json);

static inline bool evo_episodes_may_vary(const evo_config *config) {
    const evo_method *method = config->method;
    return !method->traced && !method->multi_objective && !method->ready_agent &&
           config->evaluation.rounds == 1 && !config->opponent.population;
}
