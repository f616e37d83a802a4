/* Whole files. Errors name the path and the cause. */
#pragma once

#include "common/bytes.h"

#include <limits.h>

typedef struct evo_path {
    char text[PATH_MAX];
} evo_path;

EVO_PRINTF(2) evo_status evo_path_print(evo_path *path, const char *format, ...);
bool evo_is_folder(const char *path);
bool evo_exists(const char *path);

/* Appends the contents. A file that is missing or over `limit` bytes is bad input. */
evo_status evo_file_read(const char *path, size_t limit, evo_bytes *contents);
