#include "common/state.h"

#include <stdio.h>

size_t evo_type_size(evo_type type) {
    return type <= EVO_U8 ? 1 : type == EVO_U64 || type == EVO_F64 ? 8 : 4;
}

static size_t size_of(const evo_array *array) {
    return array->rows * array->columns * evo_type_size(array->type);
}

evo_status evo_state_add(evo_state *state, const char *name, evo_type type, size_t rows,
                         size_t columns, void *room) {
    evo_array array = {.type = type, .rows = rows, .columns = columns};
    if (strlen(name) >= sizeof array.name || evo_state_find(state, name))
        return evo_fail(EVO_FAILED, "the array name %s is too long or taken", name);
    memcpy(array.name, name, strlen(name) + 1);
    EVO_TRY(EVO_RESERVE(state->arrays, state->capacity, state->count + 1));
    evo_bytes block = {0};
    EVO_TRY(evo_bytes_extend(&block, size_of(&array), &array.data));
    size_t at = state->count++;
    for (; at > 0 && strcmp(state->arrays[at - 1].name, name) > 0; at--)
        state->arrays[at] = state->arrays[at - 1];
    state->arrays[at] = array;
    memcpy(room, &array.data, sizeof array.data);
    return EVO_OK;
}

evo_status evo_state_put(evo_state *state, const char *name, evo_type type, size_t rows,
                         size_t columns, const void *data) {
    void *room;
    EVO_TRY(evo_state_add(state, name, type, rows, columns, &room));
    if (rows && columns) memcpy(room, data, rows * columns * evo_type_size(type));
    return EVO_OK;
}

evo_status evo_state_put_text(evo_state *state, const char *name, const char *text) {
    return evo_state_put(state, name, EVO_TEXT, strlen(text), 1, text);
}

typedef struct part_name {
    char text[2 * EVO_ARRAY_NAME_SIZE];
} part_name;

static part_name part(const char *name, const char *suffix) {
    part_name joined;
    snprintf(joined.text, sizeof joined.text, "%s/%s", name, suffix);
    return joined;
}

evo_status evo_state_put_blobs(evo_state *state, const char *name, const evo_blobs *blobs) {
    EVO_TRY(evo_state_put(state, part(name, "ends").text, EVO_U64, blobs->count, 1, blobs->ends));
    return evo_state_put(state, part(name, "bytes").text, EVO_U8, blobs->bytes.size, 1,
                         blobs->bytes.data);
}

const evo_array *evo_state_find(const evo_state *state, const char *name) {
    for (size_t i = 0; i < state->count; i++)
        if (strcmp(state->arrays[i].name, name) == 0) return &state->arrays[i];
    return NULL;
}

static evo_status misfit(const char *name) {
    return evo_fail(EVO_BAD_INPUT, "the saved array %s is missing or has the wrong shape", name);
}

evo_status evo_state_view(const evo_state *state, const char *name, evo_type type, size_t *rows,
                          size_t columns, void *data) {
    const evo_array *array = evo_state_find(state, name);
    if (!array || array->type != type || array->columns != columns) return misfit(name);
    *rows = array->rows;
    memcpy(data, &array->data, sizeof array->data);
    return EVO_OK;
}

evo_status evo_state_get(const evo_state *state, const char *name, evo_type type, size_t rows,
                         size_t columns, void *data) {
    size_t found_rows;
    const void *found;
    EVO_TRY(evo_state_view(state, name, type, &found_rows, columns, &found));
    if (found_rows != rows) return misfit(name);
    if (rows && columns) memcpy(data, found, rows * columns * evo_type_size(type));
    return EVO_OK;
}

evo_status evo_state_get_text(const evo_state *state, const char *name, const char **text) {
    size_t length;
    return evo_state_view(state, name, EVO_TEXT, &length, 1, text);
}

evo_status evo_state_get_blobs(const evo_state *state, const char *name, evo_blobs *blobs) {
    size_t count, size, start = 0;
    const uint64_t *ends;
    const char *bytes;
    EVO_TRY(evo_state_view(state, part(name, "ends").text, EVO_U64, &count, 1, &ends));
    EVO_TRY(evo_state_view(state, part(name, "bytes").text, EVO_U8, &size, 1, &bytes));
    evo_blobs_clear(blobs);
    for (size_t i = 0; i < count; start = ends[i++]) {
        if (ends[i] < start || ends[i] > size || ends[i] % 4) return misfit(name);
        EVO_TRY(evo_blobs_add(blobs, (evo_span){bytes + start, ends[i] - start}));
    }
    return EVO_OK;
}

uint64_t evo_state_hash(const evo_state *state, bool with_notes) {
    uint64_t hash = 0;
    for (size_t i = 0; i < state->count; i++) {
        const evo_array *array = &state->arrays[i];
        if (!with_notes && strncmp(array->name, EVO_NOTES, strlen(EVO_NOTES)) == 0) continue;
        const uint64_t spec[] = {array->type, array->rows, array->columns};
        hash = evo_hash(hash, array->name, strlen(array->name));
        hash = evo_hash(hash, spec, sizeof spec);
        hash = evo_hash(hash, array->data, size_of(array));
    }
    return hash;
}

void evo_state_free(evo_state *state) {
    for (size_t i = 0; i < state->count; i++) free(state->arrays[i].data);
    free(state->arrays);
    *state = (evo_state){0};
}
