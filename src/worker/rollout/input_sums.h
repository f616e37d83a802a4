/* Adds up a batch's observations, as [part][input][lane] with the parts of common/normaliser.h. */
#pragma once

#include "worker/interface/game.h"

typedef struct evo_input_sum_kernels {
    /* The lanes in `starting` begin afresh. */
    void (*add)(float *sums, const evo_batch *batch, unsigned starting);
} evo_input_sum_kernels;
