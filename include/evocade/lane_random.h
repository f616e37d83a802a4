/* One evo_random32 for each lane. Vector draws and draws from a single lane follow one sequence. */
#pragma once

#include <evocade/lanes.h>
#include <evocade/random.h>

typedef struct vrandom {
    vu key, counter;
} vrandom;

LANE_INLINE evo_random32 vrandom_get(const vrandom *random, int lane) {
    return (evo_random32){random->key[lane], random->counter[lane]};
}

LANE_INLINE void vrandom_set(vrandom *random, int lane, evo_random32 one) {
    random->key[lane] = one.key;
    random->counter[lane] = one.counter;
}

/* Only the lanes in `drawing` move on. */
LANE_INLINE vu vrandom_bits(vrandom *random, vmask drawing) {
    vu x = random->counter + EVO_RANDOM32_STEP;
    random->counter = vu_select(drawing, x, random->counter);
    EVO_RANDOM32_SCRAMBLE(x, random->key);
    return x;
}

LANE_INLINE vf vrandom_uniform(vrandom *random, vmask drawing) {
    return vf_from_vi((vi)(vrandom_bits(random, drawing) >> 8)) * 0x1p-24F;
}
