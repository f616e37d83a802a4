/* What games written in lanes share. */
#pragma once

#include "common/lane_copy.h"
#include "common/lane_maths.h"
#include "common/lane_random.h"
#include "worker/interface/game.h"

/* The `copy` of a game whose state is nothing but vectors. */
static inline void copy_whole_state(evo_batch *to, unsigned lanes, const evo_batch *from,
                                    int lane) {
    copy_vectors(to->state, lanes, from->state, lane, from->model->state_size / sizeof(vi));
}
