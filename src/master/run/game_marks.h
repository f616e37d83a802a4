/* What tells one user's game from another. It stays out of state_hash, so that a plugin gives one
 * answer whichever compiler built it. A built-in game has no marks. */
#pragma once

#include "common/state.h"
#include "worker/game.h"

evo_status evo_game_marks_save(const evo_model *model, evo_state *state);
/* Refuses a game of another shape, and one with other code unless that is accepted. */
evo_status evo_game_marks_check(const evo_model *model, const evo_state *saved,
                                bool accept_changed_code);
/* Adds to `changes`, if the code has changed. */
evo_status evo_game_marks_list_change(const evo_model *model, const evo_state *saved,
                                      cJSON *changes);
