/* DAgger's student: a layered network that plays while the planner rates the actions that it could
 * take.
 */
#pragma once

#include "common/game_spec.h"

/* On the wire, an EVO_AGENT_PLANNER and then an EVO_AGENT_LAYERS follow. */
typedef struct evo_student_header {
    uint32_t kind;
    uint32_t guided; /* if not 0, the planner's choices are played and not the network's */
} evo_student_header;

/* An episode's trace is an example for each of the planner's searches. An example is floats: the
 * observation, and then each action's or option's regret (see evo_planner_rate). */
static inline size_t evo_example_length(const evo_game_spec *spec) {
    return (size_t)spec->inputs + (size_t)evo_spec_all_options(spec);
}
