/* Follows a user's source whose step was not vectorised. Each lane's state stays in one piece. The
 * step is inlined in a loop over them, with a turn that the compiler knows to be apart from the
 * state, and the engine checks all lanes' turns at once. */
#pragma once

#include "one_lane.h"

__attribute__((flatten)) static void evo_step_rows(const evo_setup *setup,
                                                   const evo_lane_arrays *arrays, unsigned lanes) {
    const evo_lane_arrays a = *arrays;
    for (; lanes; lanes &= lanes - 1) {
        int lane = __builtin_ctz(lanes);
        float action[EVO_ACTION_SIZE], observation[EVO_INPUTS];
        EVO_LOAD_FLOATS(action, a.action + lane, EVO_LANES);
        EVO_LOAD_FLOATS(observation, a.observation + lane, EVO_LANES);
        evo_turn turn = {.observation = observation};
        evocade_plugin.step(setup, (char *)a.wide + lane * evo_row_size(EVO_STATE_SIZE), action,
                            &turn);
        EVO_UNROLLED for (int i = 0; i < EVO_INPUTS; i++) a.observation[i * EVO_LANES + lane] =
            observation[i];
        a.reward[lane] = turn.reward;
        a.flags[lane] = evo_flags_of(&turn);
        if (!turn.error) continue;
        a.errors[lane] = turn.error; /* the next lane's step might write over its text */
        return;
    }
}

EVO_API const evo_lane_step evocade_lane_step = {EVO_SHARED_ENTRIES, .step_each = evo_step_rows};
