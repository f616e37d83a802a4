#include "worker/planner/settings.h"

static const char *const SEARCHES[] = {"ga", "cmaes", "nsga2", "random", NULL};

const evo_setting EVO_PLANNER_SETTINGS[] = {
    EVO_CHOICE(evo_planner_settings, search, EVO_PLAN_BY_GA, SEARCHES,
               "how plans are found; nsga2 searches over the game's objectives as well as the "
               "reward, and random is there for comparison"),
    EVO_INT(evo_planner_settings, horizon, 30, 1, EVO_MAX_HORIZON,
            "frames that a plan looks ahead"),
    EVO_INT(evo_planner_settings, hold, 1, 1, EVO_MAX_HORIZON,
            "frames that each action lasts; the planner searches once for each action"),
    EVO_INT(evo_planner_settings, population, 32, 4, 10000,
            "plans in a generation; a multiple of 16 fills the lanes"),
    EVO_INT(evo_planner_settings, generations, 8, 1, 100000, "the most generations in a search"),
    EVO_INT(evo_planner_settings, patience, 3, 0, 100000,
            "a search ends after this many generations without a better plan; 0 never ends it "
            "early, and nor does random"),
    EVO_BOOL(evo_planner_settings, restarts, false,
             "a search that runs out of patience starts again from random plans, until its "
             "generations are spent"),
    EVO_INT(evo_planner_settings, tournament, 5, 1, 1000, "plans in each of ga's tournaments"),
    EVO_INT(evo_planner_settings, parents, 0, 0, 10000,
            "if not 0, ga breeds from this many of the best plans, in place of tournaments"),
    EVO_REAL(evo_planner_settings, crossover_rate, 0.8, 0, 1,
             "the chance that two parents swap the ends of their plans"),
    EVO_REAL(evo_planner_settings, mutation_rate, 0.15, 0, 0.99,
             "every child has one run of actions changed; this is the chance of each further one"),
    EVO_REAL(evo_planner_settings, discount, 1, 0, 1,
             "what a reward counts for, against the same reward a frame sooner"),
    EVO_REAL(evo_planner_settings, prospects, 1, 0, 1000,
             "the weight of reward that is on its way at the horizon, such as shots in flight"),
    EVO_REAL(evo_planner_settings, loss_penalty, 1000, 0, 1e9,
             "taken from a plan that loses the game, and up to twice if it loses soon"),
    EVO_BOOL(evo_planner_settings, lazy, true,
             "of plans that are worth the same, play one that starts by doing nothing"),
    EVO_INT(evo_planner_settings, favour, 0, 0, EVO_MAX_OBJECTIVES,
            "which plan of nsga2's front is played, among those that do not lose: 0 the best "
            "in reward, 1 the best in the game's first objective, and so on"),
    {0},
};

evo_status evo_planner_check(const evo_planner_settings *settings, const evo_game_spec *spec) {
    enum { MAX_GENES = 1 << 24 };
    if (!spec->can_copy)
        return evo_fail(EVO_BAD_INPUT, "the planner tries its plans on copies of the game's state, "
                                       "and this game's state cannot be copied");
    if (settings->hold > settings->horizon)
        return evo_fail(EVO_BAD_INPUT, "the planner's hold is %d, longer than its horizon of %d",
                        settings->hold, settings->horizon);
    if (settings->parents >= settings->population)
        return evo_fail(EVO_BAD_INPUT,
                        "the planner's parents are %d, which leaves no room for "
                        "children in a population of %d",
                        settings->parents, settings->population);
    if (settings->search == EVO_PLAN_BY_NSGA2 && spec->objectives < 2)
        return evo_fail(EVO_BAD_INPUT, "the planner's search is nsga2, which needs a game with "
                                       "several objectives; use ga or cmaes");
    if (settings->favour && settings->search != EVO_PLAN_BY_NSGA2)
        return evo_fail(EVO_BAD_INPUT, "the planner's favour picks from a front, so its search "
                                       "must be nsga2");
    if (settings->favour > spec->objectives)
        return evo_fail(EVO_BAD_INPUT, "the planner's favour is %d, but the game has %d objectives",
                        settings->favour, spec->objectives);
    int64_t genes = (int64_t)evo_planner_moves(settings) * evo_spec_outputs(spec);
    if (genes * settings->population > MAX_GENES)
        return evo_fail(EVO_BAD_INPUT,
                        "the planner's plans would hold over %d numbers; lower its population or "
                        "horizon, or raise its hold",
                        MAX_GENES);
    return EVO_OK;
}

evo_status evo_planner_write_agent(const evo_planner_settings *settings, evo_bytes *agent) {
    uint32_t kind = EVO_AGENT_PLANNER;
    EVO_TRY(evo_bytes_append(agent, &kind, sizeof kind));
    return evo_bytes_append(agent, settings, sizeof *settings);
}

evo_status evo_planner_take_agent(evo_span *bytes, evo_planner_settings *settings) {
    const uint32_t *kind = evo_span_take(bytes, 1, sizeof *kind + sizeof *settings);
    if (!kind || *kind != EVO_AGENT_PLANNER)
        return evo_fail(EVO_BAD_INPUT, "the agent is not a whole planner");
    memcpy(settings, kind + 1, sizeof *settings);
    return evo_settings_check(EVO_PLANNER_SETTINGS, settings);
}
