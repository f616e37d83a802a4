/* What a settings table says by itself: its members, defaults and allowed values. */
#include "common/settings.h"

#include <ctype.h>
#include <math.h>
#include <strings.h>

static bool walk(const evo_setting *table, size_t offset, int *n, evo_setting *setting) {
    for (; table && table->name; table++) {
        if (table->type == EVO_SETTING_TABLE) {
            if (walk(table->table, offset + table->offset, n, setting)) return true;
        } else if ((*n)-- == 0) {
            *setting = *table;
            setting->offset += offset;
            return true;
        }
    }
    return false;
}

bool evo_setting_at(const evo_setting *table, int n, evo_setting *setting) {
    return walk(table, 0, &n, setting);
}

void *evo_settings_find(const evo_setting *table, void *values, const char *name) {
    evo_setting setting;
    for (int n = 0; evo_setting_at(table, n, &setting); n++)
        if (strcmp(setting.name, name) == 0) return (char *)values + setting.offset;
    return NULL;
}

void evo_settings_default(const evo_setting *table, void *values) {
    evo_setting setting;
    for (int n = 0; evo_setting_at(table, n, &setting); n++) {
        void *field = (char *)values + setting.offset;
        switch (setting.type) {
        case EVO_SETTING_INT:
        case EVO_SETTING_CHOICE: *(int *)field = (int)setting.fallback; break;
        case EVO_SETTING_LONG: *(int64_t *)field = (int64_t)setting.fallback; break;
        case EVO_SETTING_REAL: *(double *)field = setting.fallback; break;
        case EVO_SETTING_BOOL: *(bool *)field = setting.fallback != 0; break;
        case EVO_SETTING_LIST: *(evo_int_list *)field = *setting.fallback_list; break;
        default: *(char *)field = '\0';
        }
    }
}

static bool is_allowed(const evo_setting *setting, const void *field) {
    double x, max = setting->max;
    switch (setting->type) {
    case EVO_SETTING_CHOICE:
        for (int n = 0; setting->choices[n]; n++) max = n;
        x = *(const int *)field;
        break;
    case EVO_SETTING_INT: x = *(const int *)field; break;
    case EVO_SETTING_LONG: x = (double)*(const int64_t *)field; break;
    case EVO_SETTING_REAL: x = *(const double *)field; break;
    case EVO_SETTING_BOOL: return *(const uint8_t *)field <= 1;
    default: return true;
    }
    return isnan(x) ? isnan(setting->fallback) : x >= setting->min && x <= max;
}

evo_status evo_settings_check(const evo_setting *table, const void *values) {
    evo_setting setting;
    for (int n = 0; evo_setting_at(table, n, &setting); n++)
        if (!is_allowed(&setting, (const char *)values + setting.offset))
            return evo_fail(EVO_BAD_INPUT, "the setting %s is out of its range", setting.name);
    return EVO_OK;
}

static bool same_value(evo_setting_type type, const void *a, const void *b) {
    switch (type) {
    case EVO_SETTING_INT:
    case EVO_SETTING_CHOICE: return memcmp(a, b, sizeof(int)) == 0;
    case EVO_SETTING_LONG:
    case EVO_SETTING_REAL: return memcmp(a, b, sizeof(int64_t)) == 0;
    case EVO_SETTING_BOOL: return memcmp(a, b, sizeof(bool)) == 0;
    case EVO_SETTING_LIST: return memcmp(a, b, sizeof(evo_int_list)) == 0;
    default: return type == EVO_SETTING_PATH || strcmp(a, b) == 0;
    }
}

const char *evo_settings_first_difference(const evo_setting *table, const void *a, const void *b) {
    evo_setting setting;
    for (int n = 0; evo_setting_at(table, n, &setting); n++)
        if (!same_value(setting.type, (const char *)a + setting.offset,
                        (const char *)b + setting.offset))
            return setting.name;
    return NULL;
}

static evo_status list_names(const char *const *names, evo_bytes *text) {
    for (int i = 0; names[i]; i++) EVO_TRY(evo_bytes_print(text, "%s%s", i ? ", " : "", names[i]));
    return evo_bytes_append(text, "", 0);
}

evo_status evo_setting_describe(const evo_setting *setting, evo_bytes *text) {
    double min = setting->min, max = setting->max;
    switch (setting->type) {
    case EVO_SETTING_INT:
    case EVO_SETTING_LONG:
        return evo_bytes_print(text, "a whole number from %.0f to %.0f", min, max);
    case EVO_SETTING_REAL: return evo_bytes_print(text, "a number from %g to %g", min, max);
    case EVO_SETTING_BOOL: return evo_bytes_print(text, "true or false");
    case EVO_SETTING_CHOICE:
        EVO_TRY(evo_bytes_print(text, "one of "));
        return list_names(setting->choices, text);
    case EVO_SETTING_LIST:
        return evo_bytes_print(text, "a list of up to %zu whole numbers from %.0f to %.0f",
                               EVO_COUNT((evo_int_list){0}.items), min, max);
    case EVO_SETTING_PATH:
        return evo_bytes_print(text, "a path of under %zu bytes", sizeof(evo_setting_text));
    default: return evo_bytes_print(text, "JSON of under %zu bytes", sizeof(evo_setting_text));
    }
}

enum { LONGEST_COMPARED = 48 };

static int edit_distance(const char *a, const char *b) {
    int row[LONGEST_COMPARED + 1], length = (int)strnlen(b, LONGEST_COMPARED);
    for (int j = 0; j <= length; j++) row[j] = j;
    for (int i = 0; i < LONGEST_COMPARED && a[i]; i++) {
        int diagonal = row[0]++;
        for (int j = 1; j <= length; j++) {
            int replace = diagonal + (tolower((unsigned char)a[i]) != b[j - 1]);
            int insert_or_delete = 1 + EVO_MIN(row[j], row[j - 1]);
            diagonal = row[j];
            row[j] = EVO_MIN(replace, insert_or_delete);
        }
    }
    return row[length];
}

evo_status evo_choose_name(const char *name, const char *const *names, const char *what,
                           int *index) {
    for (*index = 0; names[*index]; ++*index)
        if (strcmp(name, names[*index]) == 0) return EVO_OK;
    for (*index = 0; names[*index]; ++*index)
        if (strcasecmp(name, names[*index]) == 0) return EVO_OK;

    const char *nearest = NULL;
    int least = LONGEST_COMPARED;
    for (int i = 0; names[i]; i++) {
        int distance = edit_distance(name, names[i]);
        bool abbreviates = strlen(name) > 2 && strcasestr(names[i], name);
        if (distance < least && (abbreviates || 2 * distance <= (int)strlen(names[i]))) {
            least = distance;
            nearest = names[i];
        }
    }
    EVO_AUTO(evo_bytes) allowed = {0};
    EVO_TRY(list_names(names, &allowed));
    if (!nearest)
        return evo_fail(EVO_BAD_INPUT, "unknown %s \"%.80s\"; allowed: %s", what, name,
                        allowed.data);
    return evo_fail(EVO_BAD_INPUT, "unknown %s \"%.80s\"; did you mean \"%s\"? Allowed: %s", what,
                    name, nearest, allowed.data);
}
