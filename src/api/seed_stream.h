/* The seeds of an environment's episodes. They are those of NumPy's `integers(2**63)` over PCG64,
 * which Gymnasium gives each environment, so that a new episode needs no call to Python. */
#pragma once

#include <stdint.h>

typedef unsigned __int128 evo_uint128;

typedef struct evo_seed_stream {
    evo_uint128 state, increment;
} evo_seed_stream;

static inline evo_uint128 evo_uint128_of(uint64_t high, uint64_t low) {
    return (evo_uint128)high << 64 | low;
}

/* O'Neill's PCG XSL RR 128/64, without its lowest bit. */
static inline uint64_t evo_next_seed(evo_seed_stream *stream) {
    stream->state =
        stream->state * evo_uint128_of(0x2360ED051FC65DA4, 0x4385DF649FCCF645) + stream->increment;
    uint64_t high = (uint64_t)(stream->state >> 64), folded = high ^ (uint64_t)stream->state;
    unsigned rotation = high >> 58;
    return (folded >> rotation | folded << (-rotation & 63)) >> 1;
}
