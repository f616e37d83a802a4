#include "master/config/stored.h"

#include "common/file.h"
#include "master/config/defaults.h"
#include "master/store/layout.h"

#include <strings.h>

static const struct {
    const char *section, *key, *value;
    const char *method; /* NULL for all */
} LATER[] = {
    {"evaluation", "normalise", "false", NULL},
    {"evaluation", "candidate_steps", "0", NULL},
    {"evaluation", "validation_share", "1", NULL},
    {"method", "patience", "0", "es"},
    {"method", "patience", "0", "cmaes"},
    {"method", "patience", "0", "ga"},
    {"method", "update", "\"adam\"", "es"},
    {"method", "kept", "0.25", "es"},
    {"method", "updates_per_step", "0", "dqn"},
    {"method", "epsilon_generations", "0", "dqn"},
    {"method", "recurrent", "false", "dqn"},
    {"method", "change_gain", "0", "dqn"},
    {"method", "input_centre", "0", "dqn"},
    {"method", "input_scale", "1", "dqn"},
    {"method", "initial_scale", "1", "dqn"},
    {"method", "recurrent", "false", "distill"},
    {"method", "change_gain", "0", "distill"},
    {"method", "input_centre", "0", "distill"},
    {"method", "input_scale", "1", "distill"},
    {"method", "initial_scale", "1", "distill"},
    {"method", "change_gain", "0", "nsga2"},
    {"method", "input_centre", "0", "nsga2"},
    {"method", "input_scale", "1", "nsga2"},
    {"method", "initial_scale", "1", "nsga2"},
    {"method", "stagnation_restarts", "false", "cmaes"},
    {"method", "bipop", "false", "cmaes"},
};

static const char *method_of(const cJSON *settings) {
    return evo_json_get_text(cJSON_GetObjectItem(settings, "method"), "name");
}

/* NULL if the nth later setting is not for these settings. */
static cJSON *section_of(const cJSON *settings, size_t n) {
    cJSON *section = cJSON_GetObjectItem(settings, LATER[n].section);
    bool applies = !LATER[n].method || strcasecmp(LATER[n].method, method_of(settings)) == 0;
    return applies && cJSON_IsObject(section) ? section : NULL;
}

/* A person may have put a configuration of their own in a run's folder. Ours has every setting. */
static bool is_ours(const cJSON *settings) {
    return cJSON_HasObjectItem(cJSON_GetObjectItem(settings, "evaluation"), "survivors") &&
           cJSON_HasObjectItem(cJSON_GetObjectItem(settings, "checkpoint"), "keep_every");
}

evo_status evo_stored_settings_complete(cJSON *settings) {
    if (!is_ours(settings)) return EVO_OK;
    for (size_t n = 0; n < EVO_COUNT(LATER); n++) {
        cJSON *section = section_of(settings, n);
        if (section && !cJSON_HasObjectItem(section, LATER[n].key))
            EVO_TRY(evo_json_add(section, LATER[n].key, cJSON_Parse(LATER[n].value)));
    }
    return EVO_OK;
}

evo_status evo_stored_settings_reduce(cJSON *settings) {
    for (size_t n = 0; n < EVO_COUNT(LATER); n++) {
        EVO_AUTO(evo_json) former = NULL;
        cJSON *section = section_of(settings, n);
        EVO_TRY(evo_json_parse(evo_span_of_text(LATER[n].value), &former));
        if (cJSON_Compare(cJSON_GetObjectItem(section, LATER[n].key), former, true))
            cJSON_DeleteItemFromObject(section, LATER[n].key);
    }
    return EVO_OK;
}

static bool came_later(const cJSON *settings, const cJSON *section, const char *key) {
    for (size_t n = 0; n < EVO_COUNT(LATER); n++)
        if (section_of(settings, n) == section && strcmp(LATER[n].key, key) == 0) return true;
    return false;
}

static bool is_among(const char *key, const char *const *keys) {
    for (; keys && *keys; keys++)
        if (strcmp(*keys, key) == 0) return true;
    return false;
}

static evo_status inherit_section(cJSON *configuration, const cJSON *stored, const char *name,
                                  const char *const *chosen) {
    cJSON *section = cJSON_GetObjectItem(configuration, name);
    const cJSON *item;
    if (!section) EVO_TRY(evo_json_add_object(configuration, name, &section));
    cJSON_ArrayForEach (item, cJSON_GetObjectItem(stored, name))
        if (cJSON_IsObject(section) && item->string &&
            !cJSON_HasObjectItem(section, item->string) &&
            (is_among(item->string, chosen) || came_later(configuration, section, item->string)))
            EVO_TRY(evo_json_add(section, item->string, cJSON_Duplicate(item, true)));
    return EVO_OK;
}

evo_status evo_stored_settings_inherit(cJSON *configuration, const char *folder) {
    EVO_AUTO(evo_json) stored = NULL;
    evo_path file;
    if (!folder) return EVO_OK;
    EVO_TRY(evo_path_print(&file, "%s/" EVO_CONFIG_FILE, folder));
    /* If it is damaged, going on with the run says so. */
    if (!evo_exists(file.text) ||
        evo_json_load(file.text, EVO_MAX_CONFIG_FILE, &stored) != EVO_OK || !is_ours(stored) ||
        strcasecmp(method_of(stored), method_of(configuration)) != 0)
        return EVO_OK;
    EVO_TRY(evo_stored_settings_complete(stored));
    const evo_method *method;
    EVO_TRY(evo_method_find(method_of(stored), &method));
    EVO_TRY(inherit_section(configuration, stored, "method", method->chosen));
    return inherit_section(configuration, stored, "evaluation", EVO_CHOSEN_EVALUATION);
}
