/* One evo_dice for each lane. Vector draws and draws from a single lane follow one sequence. */
#pragma once

#include "common/lanes.h"
#include "common/random.h"

typedef struct vdice {
    vu key, counter;
} vdice;

LANE_INLINE evo_dice vdice_get(const vdice *dice, int lane) {
    return (evo_dice){dice->key[lane], dice->counter[lane]};
}

LANE_INLINE void vdice_set(vdice *dice, int lane, evo_dice one) {
    dice->key[lane] = one.key;
    dice->counter[lane] = one.counter;
}

/* Only the lanes in `drawing` move on. */
LANE_INLINE vu vdice_bits(vdice *dice, vmask drawing) {
    vu x = dice->counter + EVO_DICE_STEP;
    dice->counter = vu_select(drawing, x, dice->counter);
    EVO_DICE_SCRAMBLE(x, dice->key);
    return x;
}

LANE_INLINE vf vdice_uniform(vdice *dice, vmask drawing) {
    return vf_from_vi((vi)(vdice_bits(dice, drawing) >> 8)) * 0x1p-24F;
}
