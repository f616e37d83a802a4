/* The checkpoints of a run's folder: which there are, and which of them stay. */
#pragma once

#include "master/store/folder.h"

/* A zeroed checkpoints is an empty one. */
typedef struct evo_checkpoints {
    uint64_t *generations; /* ascending */
    size_t count, capacity;
} evo_checkpoints;

/* Replaces what the checkpoints holds by what the folder has. */
evo_status evo_checkpoints_list(evo_checkpoints *checkpoints, const char *folder);
/* Renames the checkpoints after `generation`, out of the way of the run and of retention. They must
 * be damaged ones. */
evo_status evo_checkpoints_set_aside(evo_checkpoints *checkpoints, const char *folder,
                                     uint64_t generation);
/* Writes a checkpoint, and only then removes those that it displaces. The checkpoints forgets the
 * ones that stay for good, so the cost does not grow with their number. */
evo_status evo_checkpoints_add(evo_checkpoints *checkpoints, const char *folder,
                               uint64_t generation, evo_span checkpoint, evo_retention retention);
void evo_checkpoints_free(evo_checkpoints *checkpoints);
