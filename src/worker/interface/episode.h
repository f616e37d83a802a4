/* Which episodes to play, and what came of them. */
#pragma once

#include "common/bytes.h"
#include "common/game_spec.h"
#include "common/random.h"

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

typedef struct evo_episode {
    uint64_t key; /* all of the episode's chance comes from this */
    evo_purpose purpose;
    uint32_t index;
    const float *opponent; /* the spec's opponent_parameters, or NULL for the plain game */
} evo_episode;

static inline evo_episode evo_episode_at(const evo_episodes *episodes, uint32_t n) {
    uint32_t index = episodes->first + n;
    return (evo_episode){evo_subkey(episodes->stream, index), episodes->purpose, index, NULL};
}

enum {
    EVO_WON = 1,
    EVO_TRUNCATED = 2, /* time ran out; without this, the episode reached a true end */
    EVO_BROKEN = 4,    /* the simulator failed; the score is NaN, which ranks last */
    EVO_AGAIN = 8,     /* with EVO_BROKEN: the game asks for this episode to start afresh */
};

typedef struct evo_outcome {
    double score;
    float objectives[EVO_MAX_OBJECTIVES];
    uint32_t flags;
    uint32_t steps; /* filled in by the rollout */
    double reward;  /* the sum of the shaped rewards; filled in by a rollout that is asked to */
} evo_outcome;
