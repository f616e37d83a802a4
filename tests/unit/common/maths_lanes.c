#include "common/lane_dice.h"
#include "common/lane_maths.h"
#include "maths_probe.h"

static void functions(float x, float results[4]) {
    vf sine, cosine;
    vf_sincos(vf_of(x), &sine, &cosine);
    results[0] = sine[LANES - 1];
    results[1] = cosine[LANES - 1];
    results[2] = vf_exp(vf_of(x))[LANES - 1];
    results[3] = vf_tanh(vf_of(x))[LANES - 1];
}

static float second_draw(uint64_t key) {
    vdice dice = {0};
    vdice_set(&dice, LANES - 1, evo_dice_of(key));
    vdice_bits(&dice, vmask_of_bits(ALL_LANES));
    vdice_bits(&dice, vmask_of_bits(ALL_LANES >> 1));
    return vdice_uniform(&dice, vmask_of_bits(ALL_LANES))[LANES - 1];
}

const maths_probe EVO_PER_ISA(probe) = {functions, second_draw};
