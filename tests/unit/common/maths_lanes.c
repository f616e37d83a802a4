#include "common/lane_activations.h"
#include "maths_probe.h"
#include <evocade/lane_random.h>

static void functions(float x, float results[4]) {
    vf sine, cosine;
    vf_sincos(vf_of(x), &sine, &cosine);
    results[0] = sine[LANES - 1];
    results[1] = cosine[LANES - 1];
    results[2] = vf_exp(vf_of(x))[LANES - 1];
    results[3] = vf_tanh(vf_of(x))[LANES - 1];
}

static float second_draw(uint64_t key) {
    vrandom random = {0};
    vrandom_set(&random, LANES - 1, evo_random32_of(key));
    vrandom_bits(&random, vmask_of_bits(ALL_LANES));
    vrandom_bits(&random, vmask_of_bits(ALL_LANES >> 1));
    return vrandom_uniform(&random, vmask_of_bits(ALL_LANES))[LANES - 1];
}

const maths_probe EVO_PER_ISA(probe) = {functions, second_draw};
