#include "master/config/changes.h"

static const cJSON ABSENT = {.type = cJSON_NULL};

evo_status evo_changes_add(cJSON *changes, const char *key, const cJSON *from, const cJSON *to) {
    cJSON *change;
    EVO_TRY(evo_json_add_object(changes, NULL, &change));
    EVO_TRY(evo_json_add_text(change, "key", key));
    EVO_TRY(evo_json_add(change, "from", cJSON_Duplicate(from ? from : &ABSENT, true)));
    return evo_json_add(change, "to", cJSON_Duplicate(to ? to : &ABSENT, true));
}

static evo_status compare(const cJSON *before, const cJSON *after, const char *key, int newer_depth,
                          cJSON *changes);

static evo_status compare_member(const cJSON *before, const cJSON *after, const char *key,
                                 const char *name, int newer_depth, cJSON *changes) {
    EVO_AUTO(evo_bytes) inner = {0};
    EVO_TRY(evo_bytes_print(&inner, "%s%s%s", key, *key ? "." : "", name));
    return compare(cJSON_GetObjectItemCaseSensitive(before, name),
                   cJSON_GetObjectItemCaseSensitive(after, name), inner.data, newer_depth - 1,
                   changes);
}

static evo_status compare(const cJSON *before, const cJSON *after, const char *key, int newer_depth,
                          cJSON *changes) {
    const cJSON *item;
    if (cJSON_IsObject(before) && cJSON_IsObject(after)) {
        cJSON_ArrayForEach (item, before)
            EVO_TRY(compare_member(before, after, key, item->string, newer_depth, changes));
        cJSON_ArrayForEach (item, after)
            if (newer_depth != 0 && !cJSON_GetObjectItemCaseSensitive(before, item->string))
                EVO_TRY(compare_member(before, after, key, item->string, newer_depth, changes));
        return EVO_OK;
    }
    /* As text, since cJSON_Compare takes neighbouring numbers for equal. */
    EVO_AUTO(evo_bytes) from = {0}, to = {0};
    EVO_TRY(evo_json_print(before ? before : &ABSENT, false, &from));
    EVO_TRY(evo_json_print(after ? after : &ABSENT, false, &to));
    return strcmp(from.data, to.data) == 0 ? EVO_OK : evo_changes_add(changes, key, before, after);
}

evo_status evo_changes_between(const cJSON *before, const cJSON *after, int newer_depth,
                               cJSON *changes) {
    return compare(before, after, "", newer_depth, changes);
}

evo_status evo_change_describe(const cJSON *change, evo_bytes *text) {
    const cJSON *from = cJSON_GetObjectItem(change, "from"),
                *to = cJSON_GetObjectItem(change, "to");
    EVO_TRY(evo_bytes_print(text, "%s", evo_json_get_text(change, "key")));
    if (cJSON_IsNull(from) && cJSON_IsNull(to)) return EVO_OK;
    EVO_TRY(evo_bytes_print(text, " from "));
    EVO_TRY(evo_json_print(from, false, text));
    EVO_TRY(evo_bytes_print(text, " to "));
    return evo_json_print(to, false, text);
}

evo_status evo_changes_describe(const cJSON *changes, evo_bytes *text) {
    enum { MOST_SHOWN = 3 };
    int shown = 0;
    for (const cJSON *change = changes->child; change; change = change->next) {
        if (shown) EVO_TRY(evo_bytes_print(text, "; "));
        if (shown++ == MOST_SHOWN) return evo_bytes_print(text, "and more");
        EVO_TRY(evo_change_describe(change, text));
    }
    return EVO_OK;
}
