#include "common/search/optimiser.h"
#include "common/search/selection.h"

#include <stdio.h>

static evo_status refuse(const evo_serialiser *serialiser, const char *name) {
    return evo_fail(EVO_BAD_INPUT, "the saved array %s%s holds a value that is out of range",
                    serialiser->prefix, name);
}

typedef struct array_path {
    char text[2 * EVO_ARRAY_NAME_SIZE];
} array_path;

static array_path path_of(const evo_serialiser *serialiser, const char *name) {
    array_path path;
    snprintf(path.text, sizeof path.text, "%s%s", serialiser->prefix, name);
    return path;
}

bool evo_serialiser_lacks(const evo_serialiser *serialiser, const char *name) {
    return !serialiser->saving &&
           !evo_state_find(serialiser->loading, path_of(serialiser, name).text);
}

evo_status evo_serialise_array(evo_serialiser *serialiser, const char *name, evo_type type,
                               size_t rows, size_t columns, void *data) {
    array_path path = path_of(serialiser, name);
    return serialiser->saving
               ? evo_state_put(serialiser->saving, path.text, type, rows, columns, data)
               : evo_state_get(serialiser->loading, path.text, type, rows, columns, data);
}

evo_status evo_serialise_reals(evo_serialiser *serialiser, const char *name, size_t rows,
                               size_t columns, double *data) {
    EVO_TRY(evo_serialise_array(serialiser, name, EVO_F64, rows, columns, data));
    return serialiser->saving || evo_all_finite(data, rows * columns) ? EVO_OK
                                                                      : refuse(serialiser, name);
}

evo_status evo_serialise_count(evo_serialiser *serialiser, const char *name, size_t least,
                               size_t most, size_t *count) {
    uint64_t value = *count;
    EVO_TRY(evo_serialise_array(serialiser, name, EVO_U64, 1, 1, &value));
    if (value < least || value > most) return refuse(serialiser, name);
    if (serialiser->loading) *count = value;
    return EVO_OK;
}
