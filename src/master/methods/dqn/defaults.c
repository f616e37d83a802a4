/* Fits DQN's settings to the game's cost and the budget. */
#include "common/maths.h"
#include "master/methods/dqn/dqn.h"

const char *const EVO_DQN_CHOSEN[] = {EVO_LAYERS_CHOSEN,
                                      "double",
                                      "dueling",
                                      "n_step",
                                      "gamma",
                                      "target_every",
                                      "updates_per_step",
                                      "updates_per_generation",
                                      "epsilon_steps",
                                      "epsilon_generations",
                                      NULL};

static evo_status choose_learning(evo_chooser *chooser) {
    EVO_TRY(evo_choose(chooser, "hidden", cJSON_CreateIntArray((const int[]){64, 64}, 2)));
    /* Where rewards are rare, a ReLU network often never starts to learn. */
    EVO_TRY(evo_choose(chooser, "activation", cJSON_CreateString("softsign")));
    EVO_TRY(evo_choose(chooser, "double", cJSON_CreateTrue()));
    EVO_TRY(evo_choose(chooser, "dueling", cJSON_CreateTrue()));
    /* Summed rewards include those of random actions, which do more harm the more there are. */
    EVO_TRY(evo_choose_number(chooser, "n_step", evo_spec_all_options(chooser->spec) <= 4 ? 5 : 1));
    EVO_TRY(evo_choose_number(chooser, "gamma", 0.99));
    return evo_choose_number(chooser, "target_every", 200);
}

/* The fewer the steps, the more must be learnt from each. */
static evo_status choose_updates(evo_chooser *chooser) {
    const double ENOUGH_UPDATES = 100000;
    double ratio = chooser->slow ? 0.5 : 1;
    if (chooser->budget) ratio = evo_clamp(ENOUGH_UPDATES / chooser->budget, 0.25, 1);
    EVO_TRY(evo_choose_number(chooser, "updates_per_step", ratio));
    return chooser->slow ? evo_choose_number(chooser, "updates_per_generation", 10000) : EVO_OK;
}

/* Without a budget the run's steps are unknown: a game of short episodes may never play many. */
static evo_status choose_exploration(evo_chooser *chooser) {
    const double SHARE = 0.5, MOST_STEPS = 1000000, USUAL_STEPS = 100000;
    if (EVO_IS_GIVEN(chooser, "epsilon_steps")) return EVO_OK;
    if (chooser->budget)
        return evo_choose_number(chooser, "epsilon_steps",
                                 fmin(ceil(SHARE * chooser->budget), MOST_STEPS));
    EVO_TRY(evo_choose_number(chooser, "epsilon_steps", USUAL_STEPS));
    /* Equally many episodes, since a slow game has half as many in a generation. */
    return evo_choose_number(chooser, "epsilon_generations", chooser->slow ? 30 : 15);
}

evo_status evo_dqn_choose(evo_chooser *chooser) {
    const cJSON *ratio = cJSON_GetObjectItem(chooser->given, "updates_per_step");
    /* Whoever fixes the number of updates has planned the rest too. */
    bool fixed = ratio ? !ratio->valuedouble : EVO_IS_GIVEN(chooser, "updates_per_generation");
    if (!fixed) {
        EVO_TRY(choose_learning(chooser));
        EVO_TRY(choose_updates(chooser));
        EVO_TRY(choose_exploration(chooser));
    }
    return evo_layers_choose_as_start(chooser);
}
