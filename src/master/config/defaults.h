/* Fits the settings that a configuration leaves out to its game, its method and its budget. */
#pragma once

#include "master/config/config.h"

/* `config` has its model's spec, and its sections but for the method. `chosen` gets "method" and
 * "evaluation", with only keys that `json` leaves out. */
evo_status evo_choose_defaults(const evo_config *config, const cJSON *json, cJSON **chosen);
/* Whether the setting is one that may be chosen, and the `given` value, or NULL, leaves it open. */
bool evo_default_is_left(const char *section, const char *key, const cJSON *given);

static inline bool evo_episodes_may_vary(const evo_config *config, const evo_method *method) {
    return !method->traced && !method->multi_objective && !method->ready_agent &&
           config->evaluation.rounds == 1 && !config->opponent.population;
}
