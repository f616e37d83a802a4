/* What games written in lanes share. */
#pragma once

#include "common/lane_dice.h"
#include "common/lane_maths.h"
#include "worker/game.h"

/* Copies one lane of `count` vectors into the chosen lanes of others. */
LANE_INLINE void copy_vectors(void *to, unsigned lanes, const void *from, int lane, size_t count) {
    vi *target = to;
    const vi *source = from;
    vmask chosen = vmask_of_bits(lanes);
    for (size_t i = 0; i < count; i++)
        target[i] = vi_select(chosen, vi_of(source[i][lane]), target[i]);
}

/* The `copy` of a game whose state is nothing but vectors. */
static inline void copy_whole_state(evo_batch *to, unsigned lanes, const evo_batch *from,
                                    int lane) {
    copy_vectors(to->state, lanes, from->state, lane, from->model->state_size / sizeof(vi));
}

/* Zeroes the chosen lanes of `count` vectors. */
LANE_INLINE void clear_vectors(void *vectors, unsigned lanes, size_t count) {
    vi *target = vectors;
    vmask chosen = vmask_of_bits(lanes);
    for (size_t i = 0; i < count; i++) target[i] = vi_select(chosen, vi_of(0), target[i]);
}

/* Gives the chosen lanes of `count` vectors the values that others have there. */
LANE_INLINE void select_vectors(void *to, vmask chosen, const void *from, size_t count) {
    vi *target = to;
    const vi *source = from;
#pragma GCC unroll 8
    for (size_t i = 0; i < count; i++) target[i] = vi_select(chosen, source[i], target[i]);
}
