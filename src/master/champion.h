/* The best agent so far, and those that wait to challenge it. Only validation decides. */
#pragma once

#include "master/score.h"

typedef struct evo_champion {
    evo_bytes agent;  /* empty until the first validation */
    uint64_t bred;    /* the generation that made it, counting from 1 */
    uint64_t crowned; /* the generation in which it became champion */
    double validation;
    evo_blobs challengers;
    bool solver; /* the one challenger passed the problem's own success test */
} evo_champion;

void evo_champion_free(evo_champion *champion);
evo_status evo_champion_save(const evo_champion *champion, evo_state *state);
evo_status evo_champion_load(evo_champion *champion, const evo_state *state);

/* Adds one job for each challenger. */
evo_status evo_champion_add_jobs(const evo_champion *champion, const evo_config *config,
                                 evo_round *round);

/* Crowns the best challenger, bred in generation `bred`, if it beats the champion. `scores` are
 * their validation scores. The challengers are then dismissed. */
evo_status evo_champion_judge(evo_champion *champion, const double *scores, uint64_t bred);
/* Validates and judges the challengers in a round of their own. */
evo_status evo_champion_settle(evo_champion *champion, const evo_config *config, uint64_t bred,
                               evo_dispatch *dispatch, evo_dispatch_hooks hooks);
