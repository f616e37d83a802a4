/* Puts points into fronts by their dense ranks in the last two objectives, lower being better, when
 * no point can be dominated by a later one. That sorts three objectives in about count log count.
 */
#pragma once

#include "common/memory.h"

typedef struct evo_stair {
    uint32_t x, y;
} evo_stair;

/* Those points of a front that no other beats in both ranks: x rises as y falls. */
typedef struct evo_staircase {
    evo_stair *stairs;
    size_t count, capacity;
} evo_staircase;

typedef struct evo_staircases {
    evo_staircase *fronts;
    evo_stair *pool; /* a full staircase moves to the pool's unused end, with twice the room */
    size_t count, used;
} evo_staircases;

/* Empty, with room for `points`. Free them after a failure too. */
evo_status evo_staircases_create(evo_staircases *all, size_t points);
void evo_staircases_free(evo_staircases *all);

static inline void evo_staircases_clear(evo_staircases *all) { all->count = all->used = 0; }

/* Adds a point to the first front in which none is as good in both ranks, and returns that. */
uint32_t evo_staircases_join(evo_staircases *all, evo_stair point);
