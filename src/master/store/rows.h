/* Files that grow by rows, each of which starts with its generation. `header` is one line, or empty
 * for a file that has none. */
#pragma once

#include "common/error.h"

#include <stdbool.h>
#include <stdint.h>

/* Whether the file's first line starts with these columns. */
bool evo_rows_start_with(const char *path, const char *columns);

/* What a rewind to `generation` would cut off. */
typedef struct evo_rows_loss {
    uint64_t last;    /* the generation of the last row; 0 if none would be cut */
    bool other_lines; /* that no run wrote */
} evo_rows_loss;

evo_status evo_rows_find_loss(const char *path, uint64_t generation, const char *header,
                              evo_rows_loss *loss);

/* Cuts off the rows after `generation`, and whatever a crash left of one. A file that lacks the
 * last columns gets them, empty. One that is missing or has other columns starts afresh. */
evo_status evo_rows_rewind(const char *path, uint64_t generation, const char *header);
