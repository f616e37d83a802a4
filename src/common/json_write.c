#include "common/json.h"

#include <math.h>
#include <stdio.h>

static evo_status out_of_memory(void) { return evo_fail(EVO_FAILED, "out of memory"); }

evo_number_text evo_format_number(double x) {
    evo_number_text number = {"null"};
    for (int digits = 15; isfinite(x) && digits <= 17; digits++) {
        snprintf(number.text, sizeof number.text, "%.*g", digits, x);
        if (strtod(number.text, NULL) == x) break;
    }
    return number;
}

cJSON *evo_json_number(double x) {
    return isfinite(x) ? cJSON_CreateNumber(x) : cJSON_CreateNull();
}

cJSON *evo_json_float(float x) {
    for (int digits = 7; digits <= 9; digits++) {
        char text[32];
        snprintf(text, sizeof text, "%.*g", digits, x);
        double rounded = strtod(text, NULL);
        if ((float)rounded == x) return evo_json_number(rounded);
    }
    return evo_json_number(x);
}

evo_status evo_json_add(cJSON *parent, const char *key, cJSON *item) {
    if (key ? cJSON_AddItemToObject(parent, key, item) : cJSON_AddItemToArray(parent, item))
        return EVO_OK;
    cJSON_Delete(item);
    return out_of_memory();
}

evo_status evo_json_set(cJSON *object, const char *key, cJSON *item) {
    cJSON *exact = cJSON_GetObjectItemCaseSensitive(object, key);
    cJSON_Delete(
        cJSON_DetachItemViaPointer(object, exact ? exact : cJSON_GetObjectItem(object, key)));
    return evo_json_add(object, key, item);
}

evo_status evo_json_add_number(cJSON *parent, const char *key, double x) {
    return evo_json_add(parent, key, evo_json_number(x));
}

evo_status evo_json_add_text(cJSON *parent, const char *key, const char *text) {
    return evo_json_add(parent, key, cJSON_CreateString(text));
}

evo_status evo_json_add_object(cJSON *parent, const char *key, cJSON **object) {
    return evo_json_add(parent, key, *object = cJSON_CreateObject());
}

evo_status evo_json_add_array(cJSON *parent, const char *key, cJSON **array) {
    return evo_json_add(parent, key, *array = cJSON_CreateArray());
}

evo_status evo_json_new_object(cJSON **object) {
    return (*object = cJSON_CreateObject()) ? EVO_OK : out_of_memory();
}

evo_status evo_json_new_array(cJSON **array) {
    return (*array = cJSON_CreateArray()) ? EVO_OK : out_of_memory();
}

evo_status evo_json_copy(const cJSON *json, cJSON **copy) {
    return (*copy = cJSON_Duplicate(json, true)) || !json ? EVO_OK : out_of_memory();
}

evo_status evo_json_copy_members(cJSON *to, const cJSON *from) {
    const cJSON *member;
    cJSON_ArrayForEach (member, from)
        EVO_TRY(evo_json_add(to, member->string, cJSON_Duplicate(member, true)));
    return EVO_OK;
}

static evo_status put(evo_bytes *text, const char *more) {
    return evo_bytes_append(text, more, strlen(more));
}

static evo_status print_leaf(const cJSON *leaf, evo_bytes *text) {
    if (cJSON_IsNumber(leaf)) return put(text, evo_format_number(leaf->valuedouble).text);
    EVO_AUTO_FREE char *printed = cJSON_PrintUnformatted(leaf);
    return printed ? put(text, printed) : out_of_memory();
}

/* A negative depth prints on one line, as lists of plain values always are. */
static evo_status print(const cJSON *json, int depth, evo_bytes *text) {
    bool object = cJSON_IsObject(json);
    if (!object && !cJSON_IsArray(json)) return print_leaf(json, text);
    bool broken = depth >= 0 && json->child && (object || json->child->child);
    EVO_TRY(put(text, object ? "{" : "["));
    for (const cJSON *child = json->child; child; child = child->next) {
        if (child != json->child) EVO_TRY(put(text, depth < 0 || broken ? "," : ", "));
        if (broken) EVO_TRY(evo_bytes_print(text, "\n%*s", 2 * depth + 2, ""));
        if (object) {
            EVO_TRY(print_leaf(&(cJSON){.type = cJSON_String, .valuestring = child->string}, text));
            EVO_TRY(put(text, depth < 0 ? ":" : ": "));
        }
        EVO_TRY(print(child, depth < 0 ? depth : depth + 1, text));
    }
    if (broken) EVO_TRY(evo_bytes_print(text, "\n%*s", 2 * depth, ""));
    return put(text, object ? "}" : "]");
}

evo_status evo_json_print(const cJSON *json, bool indented, evo_bytes *text) {
    return print(json, indented ? 0 : -1, text);
}

evo_status evo_json_print_line(const cJSON *json, bool indented, evo_bytes *text) {
    EVO_TRY(evo_json_print(json, indented, text));
    return put(text, "\n");
}
