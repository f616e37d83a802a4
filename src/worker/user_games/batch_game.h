/* Plays a user's table of <evocade/game.h>, with the checks and the step limit that a plugin gets.
 */
#pragma once

#include "worker/user_games/user_game.h"

/* Checks the table, and reads the text of game.settings. `all` gets every setting's value. */
evo_status evo_batch_game_read(evo_user_game *user_game, const evo_game *table, const cJSON *given,
                               cJSON *all);
/* Then as evo_user_game_open. */
evo_status evo_batch_game_open(evo_model *model, int *max_steps, bool fresh);
/* Takes any user's game. */
void evo_batch_game_close(evo_user_game *user_game);

/* The entries that wrap the user's, and the room that they need before the user's state. */
typedef struct evo_batch_game_kernels {
    evo_game entries;
    size_t state_offset;
} evo_batch_game_kernels;
