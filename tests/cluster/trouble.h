/* A game of one step that takes a chosen time, and misbehaves on one rank. */
#pragma once

#include "worker/interface/game.h"

enum { TROUBLE_OPPONENT_PARAMETERS = 3 };

evo_status trouble_open_from_json(evo_model *model, const cJSON *section);

/* Of many magnitudes, so that a sum in another order has other bits. */
double trouble_score(const evo_episode *episode);
double trouble_seconds(const evo_model *model, uint64_t key);
