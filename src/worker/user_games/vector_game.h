/* Plays a plugin's evo_vector_game: one call for all the batches that are stepped together. */
#pragma once

#include "worker/user_games/user_episode.h"

/* What those batches share: the user's state, and the arrays of a call. */
typedef struct evo_pool {
    void *state;
    evo_rows rows;
    int *slots;
    uint64_t *seeds;
    float *actions;
    evo_user_episode **episodes; /* [slot] */
    bool *waiting;               /* [slot]: it was reset, but the game has not been told */
    int taken, waiting_count;    /* slots */
    bool used;
} evo_pool;

/* It stands where the user's own state would, in a batch's lane 0. */
typedef struct evo_pool_member {
    evo_pool *pool;
    int first_slot;
} evo_pool_member;

static inline evo_pool_member *evo_pool_member_of(const evo_batch *batch) {
    return evo_user_episode_state(batch->model->data, batch->state);
}

/* Gives the model's own table the entries of a vector game, or refuses the user's. */
evo_status evo_vector_game_adopt(evo_model *model);

/* Has the game start every episode that was reset. */
evo_status evo_pool_start(const evo_model *model, evo_pool *pool);
/* Calls the game's step on the pool's rows. */
evo_status evo_pool_step(const evo_model *model, evo_pool *pool);
