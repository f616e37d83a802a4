/* What follows from a spec for networks and actions. */
#pragma once

#include "common/network.h"

#include <evocade/spec.h>

/* How many floats an action is. */
static inline int evo_spec_action_size(const evo_game_spec *spec) {
    return spec->actions ? 1 : spec->controls;
}

/* What float `index` of an action chooses among; 0 if it is continuous. */
static inline int evo_spec_options(const evo_game_spec *spec, int index) {
    return spec->actions ? spec->actions : spec->control[index].levels;
}

/* The actions, or the options of all the choices together. */
static inline int evo_spec_all_options(const evo_game_spec *spec) {
    int sum = 0;
    for (int i = 0; i < evo_spec_action_size(spec); i++) sum += evo_spec_options(spec, i);
    return sum;
}

/* Whether any control is a choice. */
static inline bool evo_spec_has_options(const evo_game_spec *spec) {
    return !spec->actions && evo_spec_all_options(spec);
}

/* Whether nothing in an action is continuous. */
static inline bool evo_spec_is_discrete(const evo_game_spec *spec) {
    for (int i = 0; i < evo_spec_action_size(spec); i++)
        if (!evo_spec_options(spec, i)) return false;
    return true;
}

/* The input at which the mask starts, if there is one. */
static inline int evo_spec_first_of_mask(const evo_game_spec *spec) {
    return spec->inputs - evo_spec_all_options(spec);
}

/* The outputs of an evolved network: the fewest that play the game. */
static inline int evo_spec_outputs(const evo_game_spec *spec) {
    if (spec->actions) return spec->controls ? spec->controls : spec->actions;
    int sum = 0;
    for (int i = 0; i < spec->controls; i++) sum += EVO_MAX(evo_spec_options(spec, i), 1);
    return sum;
}

/* Refuses a network whose inputs or outputs do not fit the game. */
static inline evo_status evo_spec_admits(const evo_game_spec *spec,
                                         const evo_network_header *network) {
    int inputs = (int)network->inputs, outputs = (int)network->outputs;
    if (inputs == spec->inputs && (outputs == spec->actions || outputs == evo_spec_outputs(spec)))
        return EVO_OK;
    return evo_fail(EVO_BAD_INPUT,
                    "the network has %d inputs and %d outputs, but the game needs %d and %d",
                    inputs, outputs, spec->inputs, evo_spec_outputs(spec));
}
