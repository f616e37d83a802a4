/* One episode in one lane, played a step at a time by an agent or by the caller. */
#pragma once

#include "worker/interface/player.h"

/* A zeroed match is ready to start. It must stay in place from then on. */
typedef struct evo_match {
    evo_batch batch; /* lane 0's observation is always up to date */
    const evo_player *player;
    void *self;
    uint32_t steps;
    bool over;
} evo_match;

/* Starts afresh. The model and the agent outlive the match; with an empty agent the caller plays.
 */
evo_status evo_match_start(evo_match *match, const evo_model *model, evo_span agent,
                           evo_episode episode);
/* Plays `action`, or with NULL the agent's. */
evo_status evo_match_step(evo_match *match, const float *action);
/* The outcome so far. */
evo_outcome evo_match_outcome(const evo_match *match);
/* Replaces what `scene` holds. A game that cannot draw is refused. */
evo_status evo_match_draw(const evo_match *match, evo_scene *scene);
void evo_match_free(evo_match *match);
