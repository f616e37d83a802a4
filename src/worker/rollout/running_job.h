/* One agent's run of episodes. It and all that it points to stay in place until it is finished. */
#pragma once

#include "worker/interface/episode.h"

typedef struct evo_running_job {
    evo_span agent;
    const float *opponent; /* or NULL */
    evo_episodes episodes; /* at least one */
    evo_outcome *outcomes; /* [episodes.count], to fill */
    evo_bytes *traces;     /* [episodes.count], for the player to append to; or NULL */
    bool observed;         /* each trace ends with the sums of the inputs */
    void *owner;           /* the caller's own */

    /* The rollout's own. */
    struct evo_running_job *next;
    uint32_t started, finished;
    uint64_t serial;
} evo_running_job;
