/* From a network's outputs to a game's actions, as common/game_spec.h lays down. */
#pragma once

#include "common/lane_maths.h"
#include "worker/interface/player.h"

/* Reads a network, and checks that it fits the game. */
static inline evo_status read_network_for(const evo_game_shape *shape, evo_span agent,
                                          evo_network *network) {
    EVO_TRY(evo_network_read(agent, network));
    return evo_shape_admits(shape, &network->header);
}

LANE_INLINE vf largest_output(const vf *outputs, int count) {
    vf best = outputs[0], index = vf_of(0);
    for (int i = 1; i < count; i++) {
        index = vf_select(vf_less(best, outputs[i]), vf_of((float)i), index);
        best = vf_max(outputs[i], best);
    }
    return index;
}

LANE_INLINE vf index_of_levels(const evo_game_shape *shape, const vf *outputs) {
    vf index = vf_of(0);
    for (int i = shape->controls - 1; i >= 0; i--) {
        vf level = vf_select(vf_less(vf_of(0), outputs[i]), vf_of(1), vf_of(0));
        if (shape->control[i].levels == 3)
            level = vf_select(vf_less(vf_of(EVO_DEAD_ZONE), vf_abs(outputs[i])), level, vf_of(2));
        index = vf_fma(index, vf_of((float)shape->control[i].levels), level);
    }
    return index;
}

LANE_INLINE void decide(evo_batch *batch, const vf *outputs, int count) {
    const evo_game_shape *shape = &batch->model->shape;
    vf *action = (vf *)batch->action;
    batch->outputs = (const float *)outputs;
    if (shape->actions) {
        *action = count == shape->actions ? largest_output(outputs, count)
                                          : index_of_levels(shape, outputs);
        return;
    }
    for (int i = 0; i < count; i++) {
        float low = shape->control[i].low, high = shape->control[i].high;
        vf stretched = vf_fma(outputs[i], vf_of((high - low) / 2), vf_of((high + low) / 2));
        action[i] = vf_clamp(stretched, low, high);
    }
}
