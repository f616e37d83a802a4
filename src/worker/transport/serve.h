/* All that a rank above 0 does. */
#pragma once

#include "worker/interface/game.h"

/* Plays for rank 0 until that ends the call. `model` is the game, if this rank has it open already;
 * with NULL it opens the one that rank 0 names. Returns the status that rank 0 ended with, so that
 * every rank exits alike. Rank 0 reports it, so the error's text is empty unless this rank lost
 * touch with rank 0. */
evo_status evo_serve(evo_model *model);
