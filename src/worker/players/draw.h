/* Random actions, for the players that take them. */
#pragma once

#include "common/choices.h"
#include "worker/interface/player.h"
#include <evocade/lane_random.h>

/* Replaces the actions of the `lanes`, with each float uniform over its range or its legal options.
 * All live lanes take the same draws, whether or not they use them. */
static inline void draw_actions(evo_batch *batch, vrandom *random, vmask lanes) {
    const evo_game_spec *spec = &batch->model->spec;
    int size = evo_spec_action_size(spec);
    vf draws[EVO_MAX_CONTROLS], *action = (vf *)batch->action;
    for (int i = 0; i < size; i++) {
        const evo_control *control = &spec->control[i];
        int options = evo_spec_options(spec, i);
        draws[i] = vrandom_uniform(random, vmask_of_bits(batch->live));
        vf drawn = control->low + draws[i] * (control->high - control->low);
        if (options) drawn = vf_from_vi(vi_from_vf(draws[i] * (float)options));
        action[i] = vf_select(lanes, drawn, action[i]);
    }
    if (!spec->masked) return;
    EVO_EACH_LANE (lane, vmask_bits(lanes) & batch->live) {
        evo_choice choices[EVO_MAX_CONTROLS];
        evo_choices_in(spec, batch->observation + lane, LANES, choices);
        for (int i = 0; i < size; i++)
            if (choices[i].options)
                action[i][lane] = (float)evo_choice_at_random(&choices[i], draws[i][lane]);
    }
}
