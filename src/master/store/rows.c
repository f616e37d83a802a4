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

/* Where the last row to keep ends. A line that is no row stays only if a kept one follows it. */
static off_t end_of_kept(FILE *file, uint64_t generation, bool has_header) {
    EVO_AUTO_FREE char *line = NULL;
    size_t capacity = 0;
    off_t at = 0, end = 0;
    for (ssize_t size; (size = getline(&line, &capacity, file)) > 0; at += size) {
        uint64_t found;
        if (line[size - 1] != '\n') break;
        bool is_row = parse_generation(line, &found);
        if (is_row && found > generation) break;
        if (is_row || (has_header && at == 0 && generation > 0)) end = at + size;
    }
    return end;
}

static evo_status start(const char *path, const char *header) {
    EVO_AUTO(evo_bytes) line = {0};
    if (*header) EVO_TRY(evo_bytes_print(&line, "%.*s\n", (int)strcspn(header, "\n"), header));
    return evo_file_write(path, evo_bytes_span(&line));
}

evo_status evo_rows_rewind(const char *path, uint64_t generation, const char *header) {
    FILE *file = fopen(path, "r+b");
    if (!file) return errno == ENOENT ? start(path, header) : evo_unwritable(path);
    off_t end = end_of_kept(file, generation, *header);
    bool cut = !ferror(file) && ftruncate(fileno(file), end) == 0 && fsync(fileno(file)) == 0;
    evo_status status = cut ? EVO_OK : evo_unwritable(path);
    fclose(file);
    return cut && end == 0 ? start(path, header) : status;
}
