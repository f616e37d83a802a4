/* Keys for a game that has no action_for_keys, chosen from its actions or controls alone. */
#pragma once

#include "common/bytes.h"
#include "common/game_spec.h"

/* Fills the evo_spec_action_size floats of `action` from a keyboard's bits. */
void evo_default_action(const evo_game_spec *spec, unsigned keys, float *action);
/* Fills an empty `legend` with what each key does, as evo_captions takes it. */
evo_status evo_default_legend(const evo_game_spec *spec, evo_bytes *legend);
