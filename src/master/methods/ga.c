#include "common/search/ga.h"
#include "master/methods/shared/weights.h"

#define STEPS "elites", "tournament", "mutation_rate", "mutation_size"

static evo_status choose(evo_chooser *chooser) {
    bool tuned = EVO_IS_GIVEN(chooser, STEPS, "selection", "mutation");
    bool linear = evo_suits_linear_policy(chooser->spec);
    EVO_TRY(evo_weights_choose(chooser, tuned, 0.15));
    if (tuned) return EVO_OK;
    if (evo_is_thrifty(chooser))
        EVO_TRY(evo_choose_number(chooser, "population", chooser->slow ? 40 : 64));
    EVO_TRY(evo_choose_number(chooser, "elites", 0.05));
    EVO_TRY(evo_choose_number(chooser, "tournament", 6));
    EVO_TRY(evo_choose_number(chooser, "mutation_rate", linear ? 0.3 : 0.1));
    return evo_choose_number(chooser, "mutation_size", 2 * evo_usual_sigma(chooser->spec));
}

static const char *const CHOSEN[] = {EVO_WEIGHTS_CHOSEN, STEPS, NULL};

EVO_WEIGHTS_METHOD(ga, EVO_GA_SETTINGS,
                   .summary = "a genetic algorithm on a fixed network's weights", .choose = choose,
                   .chosen = CHOSEN);
