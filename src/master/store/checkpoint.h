/* One state in one HDF5 file. */
#pragma once

#include "common/state.h"

enum { EVO_FORMAT_VERSION = 1 };

/* Atomic and durable: afterwards `path` is the whole new file, or is as it was. */
evo_status evo_checkpoint_write(const char *path, const evo_state *state);
/* Fills an empty state. A file that is damaged in any way is bad input. */
evo_status evo_checkpoint_read(const char *path, evo_state *state);
/* As evo_checkpoint_read, and tells damage from a newer format, a lack of permission or memory. */
evo_status evo_checkpoint_try(const char *path, evo_state *state, bool *damaged);

/* A hash as checkpoints and summaries show it. */
typedef struct evo_hash_text {
    char text[17];
} evo_hash_text;

evo_hash_text evo_hash_as_text(uint64_t hash);
