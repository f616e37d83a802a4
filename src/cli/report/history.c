#include "cli/report/report.h"

#include "common/file.h"
#include "master/store/layout.h"

enum { VALIDATION_COLUMN = 6 };

static evo_span validation_of(const char *row, const char *end) {
    for (int commas = 0; row < end && commas < VALIDATION_COLUMN; row++) commas += *row == ',';
    const char *comma = memchr(row, ',', end - row);
    return (evo_span){row, (comma ? comma : end) - row};
}

static bool has_new_champion(const char *row, const char *end, evo_span *previous) {
    evo_span validation = validation_of(row, end), before = *previous;
    *previous = validation;
    return validation.size != before.size || memcmp(validation.data, before.data, before.size) != 0;
}

evo_status evo_report_history(const char *folder, size_t rows, evo_bytes *text) {
    evo_path file;
    EVO_AUTO(evo_bytes) all = {0};
    EVO_TRY(evo_path_print(&file, "%s/" EVO_HISTORY_FILE, folder));
    EVO_TRY(evo_bytes_append(text, "", 0));
    if (!evo_exists(file.text)) return EVO_OK;
    EVO_TRY(evo_file_read(file.text, SIZE_MAX, &all));

    /* Only whole lines count: a live run may be in the middle of one. */
    size_t lines = 0, champions = 0;
    evo_span validation = {"", 0};
    for (const char *row = all.data, *end; (end = strchr(row, '\n')); row = end + 1, lines++)
        champions += has_new_champion(row, end, &validation);
    size_t stride = lines / rows + 1, n = 0;
    for (const char *row = all.data, *end; (end = strchr(row, '\n')); row = end + 1, n++)
        if ((champions <= rows && has_new_champion(row, end, &validation)) || n % stride == 0 ||
            n == 1 || n + 1 == lines)
            EVO_TRY(evo_bytes_append(text, row, end + 1 - row));
    return EVO_OK;
}
