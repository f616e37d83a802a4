/* Which episodes to play. */
#pragma once

#include "common/bytes.h"
#include "common/game_spec.h"
#include "common/random.h"

#include <evocade/game.h>

/* A run of episodes from one stream. Episode i is the same whoever plays it, and wherever. */
typedef struct evo_episodes {
    uint64_t stream;
    uint32_t purpose; /* an evo_purpose */
    uint32_t first, count;
    uint32_t unused;
} evo_episodes;

static inline evo_episodes evo_episodes_of(uint64_t seed, evo_purpose purpose, uint64_t generation,
                                           uint32_t count) {
    return (evo_episodes){evo_stream(seed, purpose, generation, 0).counter, purpose, 0, count, 0};
}

static inline evo_episode evo_episode_at(const evo_episodes *episodes, uint32_t n) {
    uint32_t index = episodes->first + n;
    return (evo_episode){evo_subkey(episodes->stream, index), episodes->purpose, index, NULL};
}
