/* From a network's outputs to a game's actions, as common/game_spec.h lays down. */
#pragma once

#include "common/lane_activations.h"
#include "worker/interface/player.h"

/* Reads a network, and checks that it fits the game. */
static inline evo_status read_network_for(const evo_game_spec *spec, evo_span agent,
                                          evo_network *network) {
    EVO_TRY(evo_network_read(agent, network));
    return evo_spec_admits(spec, &network->header);
}

LANE_INLINE vf largest_output(const vf *outputs, int count) {
    vf best = outputs[0], index = vf_of(0);
    for (int i = 1; i < count; i++) {
        index = vf_select(vf_less(best, outputs[i]), vf_of((float)i), index);
        best = vf_max(outputs[i], best);
    }
    return index;
}

LANE_INLINE vf index_of_levels(const evo_game_spec *spec, const vf *outputs) {
    vf index = vf_of(0);
    for (int i = spec->controls - 1; i >= 0; i--) {
        vf level = vf_select(vf_less(vf_of(0), outputs[i]), vf_of(1), vf_of(0));
        if (spec->control[i].levels == 3)
            level = vf_select(vf_less(vf_of(EVO_DEAD_ZONE), vf_abs(outputs[i])), level, vf_of(2));
        index = vf_fma(index, vf_of((float)spec->control[i].levels), level);
    }
    return index;
}

LANE_INLINE void decide(evo_batch *batch, const vf *outputs, int count) {
    const evo_game_spec *spec = &batch->model->spec;
    vf *action = (vf *)batch->action;
    batch->outputs = (const float *)outputs;
    if (spec->actions) {
        *action = count == spec->actions ? largest_output(outputs, count)
                                         : index_of_levels(spec, outputs);
        return;
    }
    for (int i = 0; i < count; i++) {
        float low = spec->control[i].low, high = spec->control[i].high;
        vf stretched = vf_fma(outputs[i], vf_of((high - low) / 2), vf_of((high + low) / 2));
        action[i] = vf_clamp(stretched, low, high);
    }
}
