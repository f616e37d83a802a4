/* Lets a stop cut a tell's gradient learning short, by putting back all that the tell has changed.
 */
#pragma once

#include "common/learn/learner.h"

/* A zeroed one is off, and keeps nothing. */
typedef struct evo_undo {
    bool on;
    evo_bytes copies;
    struct evo_undo_region {
        void *place;
        size_t size;
    } * regions;
    size_t count, capacity;
} evo_undo;

/* Turns it on and keeps the learner, unless so many updates are too brief to be worth the copies.
 */
evo_status evo_undo_begin(evo_undo *undo, evo_learner *learner, int updates);
/* Call this before the memory changes. It must not move afterwards. */
evo_status evo_undo_keep(evo_undo *undo, void *place, size_t size);
/* The same for the `count` items of a ring that has had `added` so far. Only old ones are kept. */
evo_status evo_undo_keep_ring(evo_undo *undo, void *ring, size_t capacity, size_t item_size,
                              uint64_t added, uint64_t count);
/* Between updates: EVO_STOPPED, with all put back, if it is on and the run is to stop. */
evo_status evo_undo_if_stopping(const evo_undo *undo);
void evo_undo_free(evo_undo *undo);
