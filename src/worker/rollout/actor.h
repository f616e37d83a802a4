/* A network that acts on its own, in the first lane of a batch that has no game. */
#pragma once

#include "worker/interface/player.h"

/* It must stay in place. */
typedef struct evo_solo {
    evo_span agent;
    evo_model model; /* only a shape */
    evo_batch batch;
    const evo_player *player;
    void *self;
} evo_solo;

/* Fills a zeroed solo, which borrows the agent and is safe to free after a failure too. */
evo_status evo_solo_start(evo_solo *solo, const evo_game_shape *shape, evo_span agent);
void evo_solo_free(evo_solo *solo);

/* A recurrent network forgets what it has seen. */
evo_status evo_solo_reset(evo_solo *solo);
/* Takes any inputs: NaN counts as 0, and the rest are clamped as in training. */
void evo_solo_act(evo_solo *solo, const float *observation, float *action);

/* One of the outputs that decided the latest action. */
static inline float evo_solo_output(const evo_solo *solo, int index) {
    return solo->batch.outputs[index * solo->model.lanes];
}
