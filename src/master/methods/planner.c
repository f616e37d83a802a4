/* The planner as a method. It has nothing to learn: its agent is its settings. */
#include "master/methods/shared/method.h"
#include "worker/planner/settings.h"

static evo_status planner_prepare(void *settings, const evo_game_spec *spec) {
    return evo_planner_check(settings, spec);
}

static evo_status planner_ready_agent(const evo_method_context *context, evo_bytes *agent) {
    return evo_planner_write_agent(context->settings, agent);
}

const evo_method evo_method_planner = {
    .name = "planner",
    .summary = "evolves a sequence of actions before every move; it is evaluated, not trained",
    .settings = EVO_PLANNER_SETTINGS,
    .settings_size = sizeof(evo_planner_settings),
    .prepare = planner_prepare,
    .ready_agent = planner_ready_agent,
};
