#include "common/search/optimiser.h"
#include "common/search/selection.h"

#include <stdio.h>

static evo_status refuse(const evo_archive *archive, const char *name) {
    return evo_fail(EVO_BAD_INPUT, "the saved array %s%s holds a value that is out of range",
                    archive->prefix, name);
}

evo_status evo_archive_array(evo_archive *archive, const char *name, evo_type type, size_t rows,
                             size_t columns, void *data) {
    char path[2 * EVO_ARRAY_NAME_SIZE];
    snprintf(path, sizeof path, "%s%s", archive->prefix, name);
    return archive->saving ? evo_state_put(archive->saving, path, type, rows, columns, data)
                           : evo_state_get(archive->loading, path, type, rows, columns, data);
}

evo_status evo_archive_reals(evo_archive *archive, const char *name, size_t rows, size_t columns,
                             double *data) {
    EVO_TRY(evo_archive_array(archive, name, EVO_F64, rows, columns, data));
    return archive->saving || evo_all_finite(data, rows * columns) ? EVO_OK : refuse(archive, name);
}

evo_status evo_archive_count(evo_archive *archive, const char *name, size_t least, size_t most,
                             size_t *count) {
    uint64_t value = *count;
    EVO_TRY(evo_archive_array(archive, name, EVO_U64, 1, 1, &value));
    if (value < least || value > most) return refuse(archive, name);
    if (archive->loading) *count = value;
    return EVO_OK;
}
