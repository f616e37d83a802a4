/* What an env and a vector env must agree on. */
#pragma once

#include "common/choices.h"
#include "worker/interface/game.h"

#include <math.h>

/* A user's game gets the seed itself, so that a logged episode can be played again. */
static inline evo_episode evo_episode_of_seed(const evo_model *model, uint64_t seed) {
    return (evo_episode){.key = model->game->from_user ? seed : evo_subkey(seed, 0),
                         .purpose = EVO_TEST};
}

static inline bool evo_is_index(float x, int count) {
    return x >= 0 && x < (float)count && x == (float)(int)x;
}

/* Refuses an action with a fraction, an unknown option or an illegal one in it. The inputs of
 * `observation` are `stride` apart; with NULL for it, all options are legal. */
static inline evo_status evo_admit_choices(const evo_game_spec *spec, const float *observation,
                                           int stride, const float *action) {
    if (!spec->masked && !evo_spec_has_options(spec)) return EVO_OK;
    evo_choice choices[EVO_MAX_CONTROLS];
    int count = evo_choices_in(spec, observation, stride, choices);
    for (int i = 0; i < count; i++) {
        if (!choices[i].options) continue;
        if (!evo_is_index(action[i], choices[i].options))
            return evo_fail(
                EVO_BAD_INPUT,
                "control %d of the action is %g, but must be a whole number from 0 to %d", i,
                action[i], choices[i].options - 1);
        if (evo_choice_allows(&choices[i], (int)action[i])) continue;
        return spec->actions
                   ? evo_fail(EVO_BAD_INPUT, "the action is %g, which the mask forbids", action[i])
                   : evo_fail(EVO_BAD_INPUT,
                              "control %d of the action is %g, which the mask forbids", i,
                              action[i]);
    }
    return EVO_OK;
}

/* Refuses an action that is not one of the game's, or not legal after a lane's `observation`. Else
 * writes it, with its controls clamped, to every `stride`th float of `admitted`. */
static inline evo_status evo_admit_action(const evo_model *model, const float *observation,
                                          const float *action, float *admitted, int stride) {
    const evo_game_spec *spec = &model->spec;
    *admitted = *action;
    if (spec->actions && !evo_is_index(*action, spec->actions))
        return evo_fail(EVO_BAD_INPUT, "the action is %g, but must be a whole number from 0 to %d",
                        *action, spec->actions - 1);
    EVO_TRY(evo_admit_choices(spec, observation, model->lanes, action));
    for (int i = 0; !spec->actions && i < spec->controls; i++) {
        const evo_control *control = &spec->control[i];
        if (isnan(action[i])) return evo_fail(EVO_BAD_INPUT, "control %d of the action is NaN", i);
        admitted[i * stride] = evo_spec_options(spec, i)
                                   ? action[i]
                                   : EVO_MAX(EVO_MIN(action[i], control->high), control->low);
    }
    return EVO_OK;
}
