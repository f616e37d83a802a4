/* What follows from a spec for networks and actions. */
#pragma once

#include "common/network.h"

#include <evocade/spec.h>

/* The outputs of an evolved network: the fewest that play the game. */
static inline int evo_spec_outputs(const evo_game_spec *spec) {
    return spec->controls ? spec->controls : spec->actions;
}

/* How many floats an action is. */
static inline int evo_spec_action_size(const evo_game_spec *spec) {
    return spec->actions ? 1 : spec->controls;
}

/* Refuses a network whose inputs or outputs do not fit the game. */
static inline evo_status evo_spec_admits(const evo_game_spec *spec,
                                         const evo_network_header *network) {
    int inputs = (int)network->inputs, outputs = (int)network->outputs;
    if (inputs == spec->inputs && (outputs == spec->actions || outputs == spec->controls))
        return EVO_OK;
    return evo_fail(EVO_BAD_INPUT,
                    "the network has %d inputs and %d outputs, but the game needs %d and %d",
                    inputs, outputs, spec->inputs, evo_spec_outputs(spec));
}
