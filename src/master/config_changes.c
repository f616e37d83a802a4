/* Configurations changed by dotted keys, and the changes between two. */
#include "master/config.h"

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
    cJSON_DeleteItemFromObject(json, key);
    return evo_json_add(json, key, parsed == EVO_OK ? item : cJSON_CreateString(value));
}

evo_status evo_apply_overrides(cJSON *json, const char *const *overrides) {
    for (; overrides && *overrides && cJSON_IsObject(json); overrides++) {
        evo_status status = override(json, *overrides);
        if (status != EVO_OK)
            return evo_fail(status, "--set %.200s: %s", *overrides, evo_last_error());
    }
    return EVO_OK;
}

evo_status evo_config_adopt(evo_config *config, const char *origin, cJSON *json,
                            const char *const *overrides) {
    bool overridden = overrides && *overrides;
    EVO_TRY(evo_apply_overrides(json, overrides));
    evo_status status = evo_config_from_json(config, json);
    if (status == EVO_OK) return EVO_OK;
    return evo_fail(status, "%s%s: %s", origin, overridden ? " with --set" : "", evo_last_error());
}

evo_status evo_config_load(evo_config *config, const char *path, const char *const *overrides) {
    EVO_AUTO(evo_json) json = NULL;
    EVO_TRY(evo_json_load(path, EVO_MAX_CONFIG_FILE, &json));
    return evo_config_adopt(config, path, json, overrides);
}

static evo_status compare(const cJSON *before, const cJSON *after, const char *key,
                          cJSON *changes) {
    const cJSON *item;
    if (cJSON_IsObject(before) && cJSON_IsObject(after) && !strchr(key, '.')) {
        cJSON_ArrayForEach (item, after) {
            EVO_AUTO(evo_bytes) inner = {0};
            EVO_TRY(evo_bytes_print(&inner, "%s%s%s", key, *key ? "." : "", item->string));
            EVO_TRY(compare(cJSON_GetObjectItem(before, item->string), item, inner.data, changes));
        }
        return EVO_OK;
    }
    /* As text, since cJSON_Compare takes neighbouring numbers for equal. */
    EVO_AUTO(evo_bytes) from = {0};
    EVO_AUTO(evo_bytes) to = {0};
    EVO_TRY(before ? evo_json_print(before, false, &from) : evo_bytes_print(&from, "null"));
    EVO_TRY(evo_json_print(after, false, &to));
    if (strcmp(from.data, to.data) == 0) return EVO_OK;
    cJSON *change;
    EVO_TRY(evo_json_add_object(changes, NULL, &change));
    EVO_TRY(evo_json_add_text(change, "key", key));
    EVO_TRY(evo_json_add(change, "from", cJSON_Parse(from.data)));
    return evo_json_add(change, "to", cJSON_Parse(to.data));
}

evo_status evo_config_compare(const cJSON *before, const cJSON *after, cJSON *changes) {
    const cJSON *section;
    cJSON_ArrayForEach (section, before)
        if (!cJSON_HasObjectItem(after, section->string))
            EVO_TRY(compare(section, &(cJSON){.type = cJSON_NULL}, section->string, changes));
    return compare(before, after, "", changes);
}
