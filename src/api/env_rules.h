/* What an env and a vector env must agree on. */
#pragma once

#include "worker/interface/game.h"

#include <math.h>

/* A user's game gets the seed itself, so that a logged episode can be played again. */
static inline evo_episode evo_episode_of_seed(const evo_model *model, uint64_t seed) {
    return (evo_episode){.key = model->game->from_user ? seed : evo_subkey(seed, 0),
                         .purpose = EVO_TEST};
}

/* Refuses an action that is not one of the game's. Else writes it, with its controls clamped, to
 * every `stride`th float of `admitted`. */
static inline evo_status evo_admit_action(const evo_game_spec *spec, const float *action,
                                          float *admitted, int stride) {
    *admitted = *action;
    if (spec->actions) {
        if (*action >= 0 && *action < (float)spec->actions && *action == (float)(int)*action)
            return EVO_OK;
        return evo_fail(EVO_BAD_INPUT, "the action is %g, but must be a whole number from 0 to %d",
                        *action, spec->actions - 1);
    }
    for (int i = 0; i < spec->controls; i++) {
        if (isnan(action[i])) return evo_fail(EVO_BAD_INPUT, "control %d of the action is NaN", i);
        admitted[i * stride] =
            EVO_MAX(EVO_MIN(action[i], spec->control[i].high), spec->control[i].low);
    }
    return EVO_OK;
}
