/* The learner's lane code. A lane is one sample of the batch, except in the weights' gradient. */
#pragma once

#include "common/isa.h"
#include "common/learn/learner.h"

#define EVO_ADAM_MEAN_DECAY 0.9
#define EVO_ADAM_SQUARE_DECAY 0.999
/* Bounds a gradient, so that its square is finite. */
#define EVO_MAX_GRADIENT 1e15F

typedef struct evo_learner_layer evo_learner_layer;

typedef struct evo_learner_kernels {
    void (*set_inputs)(evo_learner *learner, const float *const inputs[]);
    /* Applies dropout unless `random` is NULL. */
    void (*forward)(evo_learner *learner, const float *weights, evo_random32 *random);
    void (*argmax)(const evo_learner *learner, int32_t *choices);
    /* From the outputs and the targets to the gradient. */
    void (*backward)(evo_learner *learner);
    void (*adam)(evo_learner *learner, float step, float epsilon);
} evo_learner_kernels;
