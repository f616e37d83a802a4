#include "master/config/defaults.h"

#include <math.h>

typedef struct chooser {
    const evo_config *config;
    const evo_method *method;
    const cJSON *given;
    cJSON *chosen;
} chooser;

static const struct {
    const char *section, *key;
    bool zero_leaves_it;
} CHOSEN[] = {
    {"evaluation", "episodes", true},
    {"evaluation", "candidate_steps", false},
    {"evaluation", "normalise", false},
    {"evaluation", "validation_share", false},
    {"evaluation", "validation_candidates", false},
};

bool evo_default_is_left(const char *section, const char *key, const cJSON *given) {
    for (size_t n = 0; n < EVO_COUNT(CHOSEN); n++)
        if (strcmp(CHOSEN[n].section, section) == 0 && strcmp(CHOSEN[n].key, key) == 0)
            return !given || (CHOSEN[n].zero_leaves_it && cJSON_GetNumberValue(given) == 0);
    return false;
}

static const cJSON *given(const chooser *self, const char *section, const char *key) {
    return cJSON_GetObjectItem(cJSON_GetObjectItem(self->given, section), key);
}

static bool is_left(const chooser *self, const char *section, const char *key) {
    return evo_default_is_left(section, key, given(self, section, key));
}

/* Takes `value` in any case. */
static evo_status choose(chooser *self, const char *section, const char *key, cJSON *value) {
    if (is_left(self, section, key))
        return evo_json_add(cJSON_GetObjectItem(self->chosen, section), key, value);
    cJSON_Delete(value);
    return EVO_OK;
}

static evo_status choose_number(chooser *self, const char *section, const char *key, double value) {
    return choose(self, section, key, cJSON_CreateNumber(value));
}

static evo_status choose_evaluation(chooser *self) {
    const evo_model *model = &self->config->model;
    bool scaled_by_hand =
        given(self, "method", "input_scale") || given(self, "method", "input_centre");
    EVO_TRY(choose(self, "evaluation", "normalise", cJSON_CreateBool(!scaled_by_hand)));
    if (model->spec.deterministic) return EVO_OK;
    if (is_left(self, "evaluation", "episodes") &&
        evo_episodes_may_vary(self->config, self->method))
        EVO_TRY(choose_number(self, "evaluation", "candidate_steps", model->slow ? 500 : 8000));
    if (self->config->evaluation.validation_episodes) return EVO_OK;
    return choose_number(self, "evaluation", "validation_share", model->slow ? 0.1 : 0.2);
}

evo_status evo_choose_defaults(const evo_config *config, const cJSON *json, cJSON **chosen) {
    chooser self = {.config = config, .given = json};
    cJSON *section;
    const char *name = cJSON_GetStringValue(given(&self, "method", "name"));
    if (!name) return EVO_OK;
    EVO_TRY(evo_method_find(name, &self.method));
    if (self.method->ready_agent) return EVO_OK;
    EVO_TRY(evo_json_new_object(chosen));
    self.chosen = *chosen;
    EVO_TRY(evo_json_add_object(*chosen, "method", &section));
    EVO_TRY(evo_json_add_object(*chosen, "evaluation", &section));
    return choose_evaluation(&self);
}
