#include "master/run/changes.h"

static const cJSON ABSENT = {.type = cJSON_NULL};

evo_status evo_changes_add(cJSON *changes, const char *key, const cJSON *from, const cJSON *to) {
    cJSON *change;
    EVO_TRY(evo_json_add_object(changes, NULL, &change));
    EVO_TRY(evo_json_add_text(change, "key", key));
    EVO_TRY(evo_json_add(change, "from", cJSON_Duplicate(from, true)));
    return evo_json_add(change, "to", cJSON_Duplicate(to, true));
}

static evo_status compare(const cJSON *before, const cJSON *after, const char *key,
                          cJSON *changes) {
    const cJSON *item;
    if (cJSON_IsObject(before) && cJSON_IsObject(after) && !strchr(key, '.')) {
        cJSON_ArrayForEach (item, after) {
            /* A setting that is newer than `before` was not changed. */
            if (*key && !cJSON_HasObjectItem(before, item->string)) continue;
            EVO_AUTO(evo_bytes) inner = {0};
            EVO_TRY(evo_bytes_print(&inner, "%s%s%s", key, *key ? "." : "", item->string));
            EVO_TRY(compare(cJSON_GetObjectItem(before, item->string), item, inner.data, changes));
        }
        return EVO_OK;
    }
    /* As text, since cJSON_Compare takes neighbouring numbers for equal. */
    EVO_AUTO(evo_bytes) from = {0};
    EVO_AUTO(evo_bytes) to = {0};
    if (!before) before = &ABSENT;
    EVO_TRY(evo_json_print(before, false, &from));
    EVO_TRY(evo_json_print(after, false, &to));
    return strcmp(from.data, to.data) == 0 ? EVO_OK : evo_changes_add(changes, key, before, after);
}

evo_status evo_changes_between(const cJSON *before, const cJSON *after, cJSON **changes) {
    const cJSON *section;
    EVO_TRY(evo_json_parse(evo_span_of_text("[]"), changes));
    cJSON_ArrayForEach (section, before)
        if (!cJSON_HasObjectItem(after, section->string))
            EVO_TRY(compare(section, &ABSENT, section->string, *changes));
    return compare(before, after, "", *changes);
}

evo_status evo_change_describe(const cJSON *change, evo_bytes *text) {
    EVO_TRY(evo_bytes_print(text, "%s from ", evo_json_get_text(change, "key")));
    EVO_TRY(evo_json_print(cJSON_GetObjectItem(change, "from"), false, text));
    EVO_TRY(evo_bytes_print(text, " to "));
    return evo_json_print(cJSON_GetObjectItem(change, "to"), false, text);
}
