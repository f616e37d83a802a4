/* One episode of a user's game, and what becomes of it when the game misbehaves. */
#pragma once

#include "worker/user_games/user_game.h"

/* A lane's state. The user's own follows it. */
typedef struct evo_user_episode {
    uint64_t seed;
    double rewards;
    int steps;
    uint32_t flags;
    bool used;
    float observation[];
} evo_user_episode;

/* The room that it has, with the user's own. */
static inline size_t evo_user_episode_size(const evo_model *model) {
    return model->state_size >> __builtin_ctz(model->lanes);
}

/* Not for a game with a lane_step, which keeps its states in columns. */
static inline evo_user_episode *evo_user_episode_in(const evo_batch *batch, int lane) {
    return (evo_user_episode *)((char *)batch->state + lane * evo_user_episode_size(batch->model));
}

static inline void *evo_user_episode_state(const evo_user_game *user_game,
                                           const evo_user_episode *played) {
    return (char *)played + user_game->state_offset;
}

/* Sets the error's text, and the first time tells the user. `what` is such as "an input that is
 * NaN". */
void evo_user_episode_blame(const evo_model *model, const evo_user_episode *played,
                            const char *what);
/* Breaks the episode off, and fails unless the game's `judge` lets the run go on. */
evo_status evo_user_episode_take_error(const evo_model *model, evo_user_episode *played,
                                       const char *error);
/* Clamps the inputs. Returns false, and breaks the episode off, if a number is past saving. */
bool evo_user_episode_take_numbers(const evo_model *model, evo_user_episode *played, float reward);
/* After the last turn of an episode that was played out. */
evo_status evo_user_episode_end(const evo_model *model, evo_user_episode *played,
                                const evo_turn *turn);

/* The entries that run at every step: user_game_lanes.c. */
typedef struct evo_user_game_kernels {
    void (*observe)(evo_batch *batch);
    unsigned (*step)(evo_batch *batch);
    /* Those of a vector game. */
    void (*observe_pooled)(evo_batch *batch);
    unsigned (*step_pooled)(evo_batch *batch);
    void (*step_pool)(evo_batch *const batches[], int count, unsigned ended[]);
} evo_user_game_kernels;
