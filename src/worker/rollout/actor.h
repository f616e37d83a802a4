/* A network that acts on its own, in the first lane of a batch that has no game. */
#pragma once

#include "worker/interface/player.h"

/* It must stay in place. */
typedef struct evo_actor {
    evo_span agent;
    evo_model model; /* only a spec */
    evo_batch batch;
    const evo_player *player;
    void *self;
} evo_actor;

/* Fills a zeroed actor, which borrows the agent and is safe to free after a failure too. */
evo_status evo_actor_start(evo_actor *actor, const evo_game_spec *spec, evo_span agent);
void evo_actor_free(evo_actor *actor);

/* A recurrent network forgets what it has seen. */
evo_status evo_actor_reset(evo_actor *actor);
/* Takes any inputs: NaN counts as 0, and the rest are clamped as in training. */
void evo_actor_act(evo_actor *actor, const float *observation, float *action);

/* One of the outputs that decided the latest action. */
static inline float evo_actor_output(const evo_actor *actor, int index) {
    return actor->batch.outputs[index * actor->model.lanes];
}
