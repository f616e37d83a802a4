/* One state in one HDF5 file. */
#pragma once

#include "common/state.h"

enum { EVO_FORMAT_VERSION = 1 };

/* Fills empty bytes with the file's contents. */
evo_status evo_checkpoint_encode(const evo_state *state, evo_bytes *image);
/* Atomic and durable: afterwards `path` is the whole new file, or is as it was. */
evo_status evo_checkpoint_write(const char *path, const evo_state *state);
/* Fills an empty state. A file that is damaged in any way is bad input. */
evo_status evo_checkpoint_read(const char *path, evo_state *state);
/* As evo_checkpoint_read, and tells damage from all other causes, such as a newer format. */
evo_status evo_checkpoint_try(const char *path, evo_state *state, bool *damaged);

/* For a program that shares HDF5 with no other code, before its first use: HDF5's own clean-up at
 * exit can crash or loop after it has met a damaged file. */
void evo_checkpoint_skip_cleanup_at_exit(void);
