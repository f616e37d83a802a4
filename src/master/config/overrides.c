/* Configurations as users give them: JSON, changed by dotted keys. */
#include "common/wording.h"
#include "master/config/config.h"
#include "master/config/stored.h"

static evo_status override(cJSON *json, const char *assignment) {
    EVO_AUTO(evo_bytes) copy = {0};
    EVO_TRY(evo_bytes_print(&copy, "%s", assignment));
    char *key = copy.data, *value = strchr(key, '=');
    if (!value || value == key)
        return evo_fail(EVO_BAD_INPUT, "write it as KEY=VALUE, such as stop.generations=200");
    *value++ = '\0';
    for (char *dot; (dot = strchr(key, '.')); key = dot + 1) {
        *dot = '\0';
        cJSON *inner = cJSON_GetObjectItem(json, key);
        if (!inner) EVO_TRY(evo_json_add_object(json, key, &inner));
        if (!cJSON_IsObject(inner))
            return evo_fail(EVO_BAD_INPUT, "%s has no settings inside it", key);
        json = inner;
    }
    /* Words need no quotes, but what starts as a list or an object must be one. */
    cJSON *item;
    evo_status parsed = evo_json_parse(evo_span_of_text(value), &item);
    if (parsed != EVO_OK && (*value == '[' || *value == '{')) return parsed;
    return evo_json_set(json, key, parsed == EVO_OK ? item : cJSON_CreateString(value));
}

evo_status evo_apply_overrides(cJSON *json, const char *const *overrides) {
    for (; overrides && *overrides && cJSON_IsObject(json); overrides++) {
        evo_status status = override(json, *overrides);
        if (status != EVO_OK)
            return evo_fail(status, "%s %.200s: %s", evo_wording("--set", "the override"),
                            *overrides, evo_last_error());
    }
    return EVO_OK;
}

evo_status evo_config_adopt_for(evo_config *config, const char *origin, cJSON *json,
                                const char *const *overrides, const char *folder) {
    bool overridden = overrides && *overrides;
    EVO_TRY(evo_apply_overrides(json, overrides));
    EVO_TRY(evo_stored_settings_inherit(json, folder));
    evo_status status = evo_config_from_json(config, json);
    if (status == EVO_OK) return EVO_OK;
    const char *changed = evo_wording(" with --set", " with its overrides");
    return evo_fail(status, "%s%s: %s", origin, overridden ? changed : "", evo_last_error());
}

evo_status evo_config_load(evo_config *config, const char *path, const char *const *overrides,
                           const char *folder) {
    EVO_AUTO(evo_json) json = NULL;
    EVO_TRY(evo_json_load(path, EVO_MAX_CONFIG_FILE, &json));
    return evo_config_adopt_for(config, path, json, overrides, folder);
}

evo_status evo_config_load_stored(evo_config *config, const char *path,
                                  const char *const *overrides) {
    EVO_AUTO(evo_json) json = NULL;
    EVO_TRY(evo_json_load(path, EVO_MAX_CONFIG_FILE, &json));
    EVO_TRY(evo_stored_settings_complete(json));
    return evo_config_adopt(config, path, json, overrides);
}
