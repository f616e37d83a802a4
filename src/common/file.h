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
/* Whether both exist, and lead to one place. */
bool evo_is_same_file(const char *a, const char *b);

/* Appends the contents. A file that is missing or over `limit` bytes is bad input. */
evo_status evo_file_read(const char *path, size_t limit, evo_bytes *contents);

/* A file that is opened while a standard stream is closed takes its place, and gets what is
 * printed. This holds each closed stream's place with a file that takes no writes, and returns
 * their bits. */
typedef unsigned evo_held_streams;
evo_held_streams evo_hold_closed_streams(void);
/* Closes them again. */
void evo_held_streams_free(const evo_held_streams *held);
