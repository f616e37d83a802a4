/* Counter-based random streams. Make one draw a statement: compilers order arguments freely. */
#pragma once

#include <evocade/random.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define EVO_GOLDEN UINT64_C(0x9e3779b97f4a7c15)

/* The SplitMix64 finaliser (Steele, Lea and Flood 2014). */
static inline uint64_t evo_mix(uint64_t x) {
    x = (x ^ x >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    x = (x ^ x >> 27) * UINT64_C(0x94d049bb133111eb);
    return x ^ x >> 31;
}

static inline uint64_t evo_subkey(uint64_t key, uint64_t index) {
    return evo_mix(evo_mix(key + EVO_GOLDEN) + index * EVO_GOLDEN);
}

typedef struct evo_random {
    uint64_t counter;
} evo_random;

static inline evo_random evo_stream(uint64_t seed, evo_purpose purpose, uint64_t generation,
                                    uint64_t index) {
    return (evo_random){evo_subkey(evo_subkey(evo_subkey(seed, purpose), generation), index)};
}

static inline uint64_t evo_bits(evo_random *random) {
    return evo_mix(random->counter += EVO_GOLDEN);
}

/* In [0, 1). */
static inline double evo_uniform(evo_random *random) {
    return (double)(int64_t)(evo_bits(random) >> 11) * 0x1p-53;
}

/* In [0, bound). */
static inline uint32_t evo_below(evo_random *random, uint32_t bound) {
    return (uint32_t)((unsigned __int128)evo_bits(random) * bound >> 64);
}

static inline bool evo_chance(evo_random *random, double probability) {
    return evo_uniform(random) < probability;
}

double evo_normal(evo_random *random);
/* The same as that many calls, in two thirds of the time. */
void evo_normals(evo_random *random, double *normals, size_t count);
