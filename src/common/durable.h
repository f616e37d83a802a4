/* Writes that survive a kill or a power cut. Errors name the path and the cause. */
#pragma once

#include "common/file.h"

/* A kill during evo_file_write leaves a file that matches this beside the path. */
#define EVO_TEMPORARY_PATTERN ".evocade-*.tmp"

/* Afterwards `path` is the whole new file, or is as it was. A symbolic link is followed, and a
 * pipe or a device, such as /dev/stdout, is simply written to. */
evo_status evo_file_write(const char *path, evo_span contents);
/* Makes the file if it is missing. A failure takes back what part was added; a kill may not. */
evo_status evo_file_append(const char *path, evo_span contents);
/* A file that is already missing is no failure. */
evo_status evo_file_remove(const char *path);
/* Makes a folder and its missing parents. */
evo_status evo_make_folders(const char *path);
/* Makes it last that `path` was made, renamed or removed. */
evo_status evo_sync_parent(const char *path);

/* The failure for a write to `path` that has just set errno. */
evo_status evo_unwritable(const char *path);
