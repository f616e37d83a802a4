/* Finds the slips in a plugin's table that would otherwise corrupt memory. */
#pragma once

#include "worker/user_games/user_game.h"

/* Refuses lists of names or of ranges that are shorter than their counts, as far as that shows. */
evo_status evo_check_names(const evo_layout *layout);
/* Plays a few steps with room to spare, and refuses a game that writes past its state or its
 * observation. */
evo_status evo_check_bounds(const evo_model *model);
