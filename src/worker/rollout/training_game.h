/* The game as training plays it: with the settings of game.training laid over its own. */
#pragma once

#include "worker/interface/game.h"

/* For an open model that has such settings. Free `training` after a failure too. */
evo_status evo_training_game_open(const evo_model *model, evo_model *training);
