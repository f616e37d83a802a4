/* Settings to and from JSON. */
#include "common/settings.h"

#include "common/file.h"

#include <math.h>
#include <stdio.h>
#include <unistd.h>

enum { MAX_KEYS = 128 };

static bool in_range(const evo_setting *setting, const cJSON *value, bool whole) {
    double x = value->valuedouble;
    return cJSON_IsNumber(value) && x >= setting->min && x <= setting->max &&
           (!whole || x == floor(x));
}

static bool read_list(const evo_setting *setting, const cJSON *value, evo_int_list *list) {
    *list = (evo_int_list){0};
    const cJSON *item;
    cJSON_ArrayForEach (item, value) {
        if (list->count == EVO_COUNT(list->items) || !in_range(setting, item, true)) return false;
        list->items[list->count++] = (int)item->valuedouble;
    }
    return cJSON_IsArray(value);
}

static bool read_text(const char *text, char *field) {
    return text &&
           snprintf(field, sizeof(evo_setting_text), "%s", text) < (int)sizeof(evo_setting_text);
}

/* A path is kept absolute, so that the run resumes from any working folder. */
static bool read_path(const char *path, char *field) {
    if (!path || !*path || *path == '/') return read_text(path, field);
    evo_path folder, absolute;
    return getcwd(folder.text, sizeof folder.text) &&
           evo_path_print(&absolute, "%s/%s", folder.text, path) == EVO_OK &&
           read_text(absolute.text, field);
}

/* False if the setting does not allow the value. */
static bool read_value(const evo_setting *setting, const cJSON *value, void *field) {
    switch (setting->type) {
    case EVO_SETTING_INT:
        if (!in_range(setting, value, true)) return false;
        *(int *)field = (int)value->valuedouble;
        return true;
    case EVO_SETTING_LONG:
        if (!in_range(setting, value, true)) return false;
        *(int64_t *)field = (int64_t)value->valuedouble;
        return true;
    case EVO_SETTING_REAL:
        *(double *)field = cJSON_IsNull(value) ? NAN : value->valuedouble + 0.0;
        return cJSON_IsNull(value) ? isnan(setting->fallback) : in_range(setting, value, false);
    case EVO_SETTING_BOOL: *(bool *)field = cJSON_IsTrue(value); return cJSON_IsBool(value);
    case EVO_SETTING_CHOICE:
        return cJSON_IsString(value) &&
               evo_choose_name(value->valuestring, setting->choices, "", field) == EVO_OK;
    case EVO_SETTING_LIST: return read_list(setting, value, field);
    case EVO_SETTING_PATH: return read_path(cJSON_GetStringValue(value), field);
    default: {
        EVO_AUTO(evo_bytes) text = {0};
        if (cJSON_IsNull(value)) return read_text("", field);
        return evo_json_print(value, false, &text) == EVO_OK && read_text(text.data, field);
    }
    }
}

evo_status evo_settings_read(const evo_setting *table, const cJSON *object, const char *section,
                             const char *const *other_keys, void *values) {
    if (!object) return EVO_OK;
    if (!cJSON_IsObject(object)) return evo_json_refuse(object, section, "an object, in { }");
    const char *keys[MAX_KEYS + 1] = {0};
    int count = 0;
    evo_setting setting;
    while (count < MAX_KEYS && evo_setting_at(table, count, &setting)) keys[count++] = setting.name;
    while (count < MAX_KEYS && other_keys && *other_keys) keys[count++] = *other_keys++;

    char place[128];
    snprintf(place, sizeof place, "%s%skey", section, *section ? " " : "");
    const cJSON *value;
    cJSON_ArrayForEach (value, object) {
        int n;
        EVO_TRY(evo_choose_name(value->string, keys, place, &n));
        if (!evo_setting_at(table, n, &setting) ||
            read_value(&setting, value, (char *)values + setting.offset))
            continue;
        EVO_AUTO(evo_bytes) allowed = {0};
        EVO_TRY(evo_setting_describe(&setting, &allowed));
        snprintf(place, sizeof place, "%s%s%s", section, *section ? "." : "", setting.name);
        return evo_json_refuse(value, place, allowed.data);
    }
    return EVO_OK;
}

static cJSON *value_of(const evo_setting *setting, const void *field) {
    const evo_int_list *list = field;
    switch (setting->type) {
    case EVO_SETTING_INT: return cJSON_CreateNumber(*(const int *)field);
    case EVO_SETTING_LONG: return cJSON_CreateNumber((double)*(const int64_t *)field);
    case EVO_SETTING_REAL: return evo_json_number(*(const double *)field);
    case EVO_SETTING_BOOL: return cJSON_CreateBool(*(const bool *)field);
    case EVO_SETTING_CHOICE: return cJSON_CreateString(setting->choices[*(const int *)field]);
    case EVO_SETTING_LIST: return cJSON_CreateIntArray(list->items, list->count);
    case EVO_SETTING_PATH: return cJSON_CreateString(field);
    default: return *(const char *)field ? cJSON_Parse(field) : cJSON_CreateNull();
    }
}

evo_status evo_settings_write(const evo_setting *table, const void *values, bool with_paths,
                              cJSON *object) {
    evo_setting setting;
    for (int n = 0; evo_setting_at(table, n, &setting); n++)
        if (with_paths || setting.type != EVO_SETTING_PATH)
            EVO_TRY(evo_json_add(object, setting.name,
                                 value_of(&setting, (const char *)values + setting.offset)));
    return EVO_OK;
}
