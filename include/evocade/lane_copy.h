/* Changes some lanes of a run of vectors, and leaves the others. */
#pragma once

#include <evocade/lanes.h>

/* Copies one lane of `count` vectors into the chosen lanes of others. */
LANE_INLINE void copy_vectors(void *to, unsigned lanes, const void *from, int lane, size_t count) {
    vi *target = to;
    const vi *source = from;
    vmask chosen = vmask_of_bits(lanes);
    UNROLLED
    for (size_t i = 0; i < count; i++)
        target[i] = vi_select(chosen, vi_of(source[i][lane]), target[i]);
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
    UNROLLED
    for (size_t i = 0; i < count; i++) target[i] = vi_select(chosen, source[i], target[i]);
}
