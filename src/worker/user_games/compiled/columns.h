/* Plays a user's game whose step was compiled for lanes. Its states lie in columns, or in rows if
 * the step was not vectorised. An episode is gathered from them only for the calls that take one.
 */
#pragma once

#include "worker/user_games/compiled/embedded/lane_step.h"
#include "worker/user_games/user_game.h"

/* columns_lanes.c */
typedef struct evo_column_kernels {
    /* Makes an open user's game play by its `lane_step`. */
    void (*adopt)(evo_model *model);
    /* One lane's episode, until the next call on the batch. */
    struct evo_user_episode *(*gather)(const evo_batch *batch, int lane);
    /* Puts back the episode that was gathered. */
    void (*scatter)(evo_batch *batch, int lane);
} evo_column_kernels;
