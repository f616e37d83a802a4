#include "master/store/rows.h"

#include "common/durable.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <unistd.h>

static bool parse_generation(const char *line, uint64_t *generation) {
    static const char json_start[] = "{\"generation\":";
    if (strncmp(line, json_start, strlen(json_start)) == 0) line += strlen(json_start);
    char *end;
    *generation = strtoull(line, &end, 10);
    return isdigit((unsigned char)*line) && *end == ',';
}

/* The columns of `header` that a file's first line lacks, each after its comma; NULL if the two
 * start with different ones. */
static const char *missing_columns(const char *line, const char *header) {
    if (strncmp(line, "\xEF\xBB\xBF", 3) == 0) line += 3;
    size_t has = strcspn(line, "\r\n"), wanted = strcspn(header, "\n"), both = EVO_MIN(has, wanted);
    if (strncmp(line, header, both) != 0) return NULL;
    if (has != wanted && (has < wanted ? header : line)[both] != ',') return NULL;
    return header + both;
}

bool evo_rows_start_with(const char *path, const char *columns) {
    char line[256];
    FILE *file = fopen(path, "rb");
    const char *missing =
        file && fgets(line, sizeof line, file) ? missing_columns(line, columns) : NULL;
    if (file) fclose(file);
    return missing && !*missing;
}

typedef struct survey {
    off_t end;           /* of the last line to keep */
    const char *missing; /* columns */
    evo_rows_loss loss;
} survey;

/* A line that is no row stays only if a kept one follows it. */
static void read_lines(FILE *file, uint64_t generation, const char *header, survey *found) {
    EVO_AUTO_FREE char *line = NULL;
    size_t capacity = 0;
    off_t at = 0;
    for (ssize_t size; (size = getline(&line, &capacity, file)) > 0; at += size) {
        uint64_t row = 0;
        bool is_header = *header && at == 0, whole = line[size - 1] == '\n';
        if (is_header && !(found->missing = missing_columns(line, header))) {
            found->loss.other_lines = true;
            return;
        }
        bool is_row = whole && (is_header || parse_generation(line, &row));
        if (is_row && row <= generation && !found->loss.last) {
            found->end = at + size;
            found->loss.other_lines = false;
        } else if (is_row) {
            found->loss.last = EVO_MAX(found->loss.last, row);
        } else if (whole && line[strspn(line, " \r\n")]) { /* a power cut leaves NULs */
            found->loss.other_lines = true;
        }
    }
}

static evo_status take_survey(const char *path, uint64_t generation, const char *header,
                              survey *found) {
    *found = (survey){0};
    FILE *file = fopen(path, "rb");
    if (!file) return errno == ENOENT ? EVO_OK : evo_unwritable(path);
    read_lines(file, generation, header, found);
    evo_status status = ferror(file) ? evo_unwritable(path) : EVO_OK;
    fclose(file);
    return status;
}

evo_status evo_rows_find_loss(const char *path, uint64_t generation, const char *header,
                              evo_rows_loss *loss) {
    survey found;
    EVO_TRY(take_survey(path, generation, header, &found));
    *loss = found.loss;
    return EVO_OK;
}

static evo_status add_columns(const char *path, survey found) {
    EVO_AUTO(evo_bytes) old = {0}, widened = {0};
    EVO_TRY(evo_file_read(path, SIZE_MAX, &old));
    const char *end = old.data + EVO_MIN((size_t)found.end, old.size);
    for (const char *line = old.data, *next; (next = memchr(line, '\n', end - line));
         line = next + 1) {
        size_t length = next - line - (next > line && next[-1] == '\r');
        EVO_TRY(evo_bytes_append(&widened, line, length));
        for (const char *c = found.missing; length && *c && *c != '\n'; c++)
            if (line == old.data || *c == ',') EVO_TRY(evo_bytes_append(&widened, c, 1));
        EVO_TRY(evo_bytes_append(&widened, "\n", 1));
    }
    return evo_file_write(path, evo_bytes_span(&widened));
}

evo_status evo_rows_rewind(const char *path, uint64_t generation, const char *header) {
    survey found;
    EVO_TRY(take_survey(path, generation, header, &found));
    if (!generation || !found.end) return evo_file_write(path, evo_span_of_text(header));
    if (found.missing && *found.missing == ',') return add_columns(path, found);
    FILE *file = fopen(path, "r+b");
    bool cut = file && ftruncate(fileno(file), found.end) == 0 && fsync(fileno(file)) == 0;
    evo_status status = cut ? EVO_OK : evo_unwritable(path);
    if (file) fclose(file);
    return status;
}
