/* Lets plain test code call each instruction set's lane maths. */
#pragma once

#include <stdint.h>

typedef struct maths_probe {
    void (*functions)(float x, float results[4]); /* sin, cos, exp, tanh */
    float (*second_draw)(uint64_t key);
} maths_probe;
