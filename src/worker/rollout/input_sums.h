/* Adds up what the episodes in some of a batch's lanes observe, for common/normaliser.h. */
#pragma once

#include "worker/interface/game.h"

/* Zeroed sums are empty ones. */
typedef struct evo_input_sums {
    unsigned observed, unseen; /* the lanes that count, and those with no observation yet */
    float *values;             /* [part][input][lane]; NULL until a lane counts */
} evo_input_sums;

evo_status evo_input_sums_start(evo_input_sums *sums, const evo_model *model, int lane);
/* For an episode that moves to another batch. */
evo_status evo_input_sums_move(evo_input_sums *sums, const evo_model *model, int lane,
                               evo_input_sums *from, int from_lane);
/* Takes in the batch's present observation. */
void evo_input_sums_add(evo_input_sums *sums, const evo_batch *batch);
/* Appends an ended episode's sums to its trace. */
evo_status evo_input_sums_end(evo_input_sums *sums, const evo_model *model, int lane,
                              uint32_t steps, evo_bytes *trace);

typedef struct evo_input_sum_kernels {
    /* The lanes in `starting` begin afresh. */
    void (*add)(float *values, const evo_batch *batch, unsigned starting);
} evo_input_sum_kernels;
