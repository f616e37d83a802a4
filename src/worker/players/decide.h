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

LANE_INLINE vf stretched(const evo_control *control, vf output) {
    float low = control->low, high = control->high;
    return vf_clamp(vf_fma(output, vf_of((high - low) / 2), vf_of((high + low) / 2)), low, high);
}

/* The first legal option is taken whatever its output, so no value can bring in an illegal one. */
LANE_INLINE vf largest_legal_output(const vf *outputs, const vf *mask, int count) {
    vmask found = vmask_of_bits(0);
    vf best = vf_of(0), index = vf_of(0);
    for (int i = 0; i < count; i++) {
        vmask legal = vf_less(vf_of(EVO_LEGAL_ABOVE), mask[i]);
        vmask better = legal & (vmask_not(found) | vf_less(best, outputs[i]));
        index = vf_select(better, vf_of((float)i), index);
        best = vf_select(better, outputs[i], best);
        found |= legal;
    }
    if (vmask_bits(found) == ALL_LANES) return index;
    return vf_select(found, index, largest_output(outputs, count));
}

/* For a game with a mask or with options. It stays out of line, away from other games' loops. */
static __attribute__((noinline)) void decide_choices(evo_batch *batch, const vf *outputs) {
    const evo_game_spec *spec = &batch->model->spec;
    const vf *observation = (const vf *)batch->observation;
    vf *action = (vf *)batch->action;
    for (int i = 0, input = evo_spec_first_of_mask(spec); i < evo_spec_action_size(spec); i++) {
        int options = evo_spec_options(spec, i);
        action[i] = !options       ? stretched(&spec->control[i], *outputs)
                    : spec->masked ? largest_legal_output(outputs, observation + input, options)
                                   : largest_output(outputs, options);
        input += options;
        outputs += EVO_MAX(options, 1);
    }
}

LANE_INLINE void decide(evo_batch *batch, const vf *outputs, int count) {
    const evo_game_spec *spec = &batch->model->spec;
    vf *action = (vf *)batch->action;
    batch->outputs = (const float *)outputs;
    if (__builtin_expect(spec->actions && !spec->masked, 1))
        *action = count == spec->actions ? largest_output(outputs, count)
                                         : index_of_levels(spec, outputs);
    else if (count == spec->controls) /* a choice would have several outputs */
        for (int i = 0; i < count; i++) action[i] = stretched(&spec->control[i], outputs[i]);
    else
        decide_choices(batch, outputs);
}

/* The same for two batches of one game, whose chains of instructions then overlap. */
LANE_INLINE void decide_pair(evo_batch *a, const vf *a_outputs, evo_batch *b, const vf *b_outputs,
                             int count) {
    const evo_game_spec *spec = &a->model->spec;
    if (!spec->actions || spec->masked || count == spec->actions) {
        decide(a, a_outputs, count);
        decide(b, b_outputs, count);
        return;
    }
    vf first = index_of_levels(spec, a_outputs), second = index_of_levels(spec, b_outputs);
    a->outputs = (const float *)a_outputs, b->outputs = (const float *)b_outputs;
    *(vf *)a->action = first, *(vf *)b->action = second;
}
