#include "common/file.h"
#include "common/json.h"

#include <ctype.h>
#include <math.h>
#include <strings.h>

void evo_json_free(evo_json *json) {
    cJSON_Delete(*json);
    *json = NULL;
}

static int line_at(evo_span text, size_t offset) {
    const char *data = text.data;
    int line = 1;
    for (size_t i = 0; i < offset && i + 1 < text.size; i++)
        line += data[i] == '\n' || (data[i] == '\r' && data[i + 1] != '\n');
    return line;
}

static char *end_of_string(char *quote) {
    char *at = quote + 1;
    while (*at && *at != '"' && *at != '\n') at += at[0] == '\\' && at[1] ? 2 : 1;
    return *at ? at + 1 : at;
}

/* `at` itself if no whole comment starts there. */
static char *end_of_comment(char *at) {
    if (*at == '#' || strncmp(at, "//", 2) == 0) return at + strcspn(at, "\r\n");
    char *close = strncmp(at, "/*", 2) == 0 ? strstr(at + 2, "*/") : NULL;
    return close ? close + 2 : at;
}

/* Overwrites comments and trailing commas with spaces, so that offsets still hold. */
static void blank_extras(char *at) {
    char *comma = NULL, previous = '[';
    while (*at) {
        char *end = end_of_comment(at);
        if (end != at) {
            memset(at, ' ', end - at);
            at = end;
        } else if (*at == '/') {
            return; /* a syntax error, which the parser will place */
        } else if (isspace((unsigned char)*at)) {
            at++;
        } else {
            if (comma && (*at == '}' || *at == ']')) *comma = ' ';
            comma = *at == ',' && previous != '[' && previous != '{' ? at : NULL;
            previous = *at;
            at = *at == '"' ? end_of_string(at) : at + 1;
        }
    }
}

static int compare_keys(const void *a, const void *b) {
    const char *first = *(const char *const *)a, *second = *(const char *const *)b;
    int order = strcasecmp(first, second);
    return order ? order : strcmp(first, second);
}

/* A game may well have a g and a G. */
static bool holds_a_games_names(const char *key) {
    static const char *const KEYS[] = {"objectives", "settings", "environment"};
    for (size_t i = 0; key && i < EVO_COUNT(KEYS); i++)
        if (strcasecmp(key, KEYS[i]) == 0) return true;
    return false;
}

static evo_status refuse_duplicates(const cJSON *json, bool case_counts) {
    const cJSON *child;
    cJSON_ArrayForEach (child, json) {
        evo_status status =
            refuse_duplicates(child, case_counts || holds_a_games_names(child->string));
        if (status != EVO_OK)
            return child->string ? evo_fail(status, "%.80s: %s", child->string, evo_last_error())
                                 : status;
    }
    if (!cJSON_IsObject(json)) return EVO_OK;
    size_t count = 0;
    EVO_AUTO_FREE const char **keys = NULL;
    EVO_TRY(EVO_NEW(keys, cJSON_GetArraySize(json)));
    cJSON_ArrayForEach (child, json) keys[count++] = child->string;
    qsort(keys, count, sizeof *keys, compare_keys);
    for (size_t i = 1; i < count; i++)
        if ((case_counts ? strcmp : strcasecmp)(keys[i - 1], keys[i]) == 0)
            return evo_fail(EVO_BAD_INPUT, "the key \"%.80s\" is given twice; keep one", keys[i]);
    return EVO_OK;
}

static evo_status parse(evo_span text, bool case_counts, cJSON **json) {
    EVO_AUTO(evo_bytes) clean = {0};
    EVO_TRY(evo_bytes_append(&clean, text.data, text.size));
    if (strlen(clean.data) != text.size)
        return evo_fail(EVO_BAD_INPUT, "this is UTF-16 or binary data; save it as JSON in UTF-8");
    blank_extras(clean.data);
    const char *stop = clean.data;
    EVO_AUTO(evo_json) parsed = cJSON_ParseWithOpts(clean.data, &stop, true);
    if (!parsed && strcasestr(clean.data, "[NEAT]"))
        return evo_fail(EVO_BAD_INPUT,
                        "this is a configuration of neat-python, and Evocade's are "
                        "JSON; docs/methods/neat.md gives our key for each of its keys");
    if (!parsed) {
        int line = line_at(text, stop - clean.data), shown = (int)strcspn(stop, "\r\n");
        if (!*stop)
            return evo_fail(EVO_BAD_INPUT,
                            "line %d: the JSON ends early; is it empty, or a bracket left open?",
                            line);
        return evo_fail(
            EVO_BAD_INPUT,
            "line %d: not valid JSON at `%.*s`; look for a missing comma, colon or double quote",
            line, EVO_MIN(shown, 40), stop);
    }
    EVO_TRY(refuse_duplicates(parsed, case_counts));
    *json = parsed;
    parsed = NULL;
    return EVO_OK;
}

evo_status evo_json_parse(evo_span text, cJSON **json) { return parse(text, false, json); }

evo_status evo_json_parse_names(evo_span text, cJSON **json) { return parse(text, true, json); }

evo_status evo_json_load(const char *path, size_t limit, cJSON **json) {
    EVO_AUTO(evo_bytes) text = {0};
    EVO_TRY(evo_file_read(path, limit, &text));
    EVO_TRY_IN(path, evo_json_parse(evo_bytes_span(&text), json));
    return EVO_OK;
}

void evo_json_explain(const cJSON *value, const char *place, const char *allowed) {
    EVO_AUTO(evo_bytes) text = {0};
    const char *found = !value ? "missing" : "too large";
    bool printable = value && !(cJSON_IsNumber(value) && !isfinite(value->valuedouble));
    if (printable && evo_json_print(value, false, &text) == EVO_OK) found = text.data;
    evo_set_error("%s is %.80s, but must be %s", place, found, allowed);
}
