/* A game's random numbers. Make one draw a statement: compilers order arguments freely. */
#pragma once

#include <stdint.h>

/* Streams of different purposes are unrelated. The values are part of every run's result. */
typedef enum evo_purpose {
    EVO_TRAINING = 1,
    EVO_VALIDATION = 2,
    EVO_TEST = 3,
    EVO_EXAM = 4, /* a problem's own success test */
    EVO_INITIALISING = 5,
    EVO_BREEDING = 6,
    EVO_ACTING = 7, /* a player's own choices within an episode */
    EVO_LEARNING = 8,
    EVO_OPPOSING = 9,
} evo_purpose;

/* A game's stream. It has 32-bit words, so that lanes can draw from it too (lane_random.h). */
typedef struct evo_random32 {
    uint32_t key, counter;
} evo_random32;

static inline evo_random32 evo_random32_of(uint64_t key) {
    return (evo_random32){(uint32_t)(key >> 32), (uint32_t)key};
}

/* Advances a counter and scrambles it into `x`: a word, or a vector of them. */
#define EVO_RANDOM32_STEP 0x9e3779b9U
#define EVO_RANDOM32_SCRAMBLE(x, key)                                                              \
    do {                                                                                           \
        (x) = ((x) ^ (x) >> 16) * 0x21f0aaadU + (key);                                             \
        (x) = ((x) ^ (x) >> 15) * 0x735a2d97U;                                                     \
        (x) = ((x) ^ (x) >> 15) * 0x21f0aaadU;                                                     \
        (x) ^= (x) >> 16;                                                                          \
    } while (0)

static inline uint32_t evo_random32_bits(evo_random32 *random) {
    uint32_t x = random->counter += EVO_RANDOM32_STEP;
    EVO_RANDOM32_SCRAMBLE(x, random->key);
    return x;
}

/* In [0, 1). */
static inline float evo_random32_uniform(evo_random32 *random) {
    return (float)(evo_random32_bits(random) >> 8) * 0x1p-24F;
}

/* In [0, bound). */
static inline uint32_t evo_random32_below(evo_random32 *random, uint32_t bound) {
    return (uint32_t)((uint64_t)evo_random32_bits(random) * bound >> 32);
}
