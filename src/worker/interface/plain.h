/* Adapts rules written for one plain state struct to a batch of lanes. */
#pragma once

#include "worker/interface/game.h"

typedef struct evo_plain_rules {
    /* `state` is zeroed at first, and later holds the lane's previous episode. */
    evo_status (*reset)(const evo_model *model, void *state, const evo_episode *episode);
    /* Input i goes to observation[i * stride]. */
    void (*observe)(const evo_model *model, void *state, float *observation, int stride);
    /* Sets `over` when the episode ends. */
    evo_status (*step)(const evo_model *model, void *state, const float *action, float *reward,
                       bool *over);
    void (*outcome)(const evo_model *model, const void *state, evo_outcome *outcome);
} evo_plain_rules;

/* For a game's `open`. `state_size` is one episode's; states are copied as bytes. */
void evo_plain_adopt(evo_model *model, const evo_plain_rules *rules, size_t state_size);
/* The room that one lane's struct has. */
static inline size_t evo_plain_size(const evo_model *model) {
    return model->state_size >> __builtin_ctz(model->lanes);
}
/* One lane's struct, for the game's own `draw`, `reseed` and the like. */
static inline void *evo_plain_state(const evo_batch *batch, int lane) {
    return (char *)batch->state + lane * evo_plain_size(batch->model);
}

void evo_plain_reset(evo_batch *batch, int lane, const evo_episode *episode);
void evo_plain_observe(evo_batch *batch);
unsigned evo_plain_step(evo_batch *batch);
void evo_plain_outcome(const evo_batch *batch, int lane, evo_outcome *outcome);
void evo_plain_copy(evo_batch *to, unsigned lanes, const evo_batch *from, int lane);

/* The entries of an evo_game that play plain rules. Add .copy = evo_plain_copy if that is sound. */
#define EVO_PLAIN_GAME                                                                             \
    .reset = evo_plain_reset, .observe = evo_plain_observe, .step = evo_plain_step,                \
    .outcome = evo_plain_outcome
