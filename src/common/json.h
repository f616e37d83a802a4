/* JSON as people save it, and numbers that read back to the same bits.
 * Look keys up with cJSON_GetObjectItem, which ignores letter case. */
#pragma once

#include "common/bytes.h"

#include <cjson/cJSON.h>

/* For `EVO_AUTO(evo_json) root = NULL;`. */
typedef cJSON *evo_json;
void evo_json_free(evo_json *json);

/* Takes a BOM, any line ending, comments and trailing commas. Refuses keys that differ
 * only in letter case, except where they are a game's own names. */
evo_status evo_json_parse(evo_span text, cJSON **json);
/* The same for a text all of whose keys are a game's own. */
evo_status evo_json_parse_names(evo_span text, cJSON **json);
/* Errors name the file. `limit` is in bytes. */
evo_status evo_json_load(const char *path, size_t limit, cJSON **json);

/* Appends the text. Use this and not cJSON_Print, which rounds some numbers. */
evo_status evo_json_print(const cJSON *json, bool indented, evo_bytes *text);

/* The same, and then ends the line. */
evo_status evo_json_print_line(const cJSON *json, bool indented, evo_bytes *text);

/* The shortest text that reads back as `x`; "null" if it is not finite. */
typedef struct evo_number_text {
    char text[32];
} evo_number_text;
evo_number_text evo_format_number(double x);

/* Null if `x` is not finite. */
cJSON *evo_json_number(double x);
/* A short number that reads back, once rounded to a float, as `x`. */
cJSON *evo_json_float(float x);

/* Gives `item` to an object, or with a NULL key to an array. A NULL item is a failed allocation, so
 * cJSON_Create calls can be passed straight in. */
evo_status evo_json_add(cJSON *parent, const char *key, cJSON *item);
/* The same for an object, in place of any member that has the key. */
evo_status evo_json_set(cJSON *object, const char *key, cJSON *item);
evo_status evo_json_add_number(cJSON *parent, const char *key, double x);
evo_status evo_json_add_text(cJSON *parent, const char *key, const char *text);
evo_status evo_json_add_object(cJSON *parent, const char *key, cJSON **object);
evo_status evo_json_add_array(cJSON *parent, const char *key, cJSON **array);
evo_status evo_json_new_object(cJSON **object);
evo_status evo_json_new_array(cJSON **array);
/* NULL gives NULL. */
evo_status evo_json_copy(const cJSON *json, cJSON **copy);
evo_status evo_json_copy_members(cJSON *to, const cJSON *from);

/* NaN if the object has no such number. */
static inline double evo_json_get_number(const cJSON *object, const char *key) {
    return cJSON_GetNumberValue(cJSON_GetObjectItem(object, key));
}

/* "" if the object has no such string. */
static inline const char *evo_json_get_text(const cJSON *object, const char *key) {
    const char *text = cJSON_GetStringValue(cJSON_GetObjectItem(object, key));
    return text ? text : "";
}

/* The bad-input error "place is VALUE, but must be ALLOWED". `value` may be NULL, for "missing". */
#define evo_json_refuse(value, place, allowed)                                                     \
    (evo_json_explain(value, place, allowed), EVO_BAD_INPUT)
void evo_json_explain(const cJSON *value, const char *place, const char *allowed);
