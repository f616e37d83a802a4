#include "common/search/cmaes.h"
#include "master/methods/shared/weights.h"

static int measure(const void *self, evo_measure measures[EVO_MAX_MEASURES]) {
    measures[0] =
        (evo_measure){"sigma", evo_cmaes_width(((const evo_weights *)self)->search), NULL};
    return 1;
}

static evo_status choose(evo_chooser *chooser) {
    bool tuned = EVO_IS_GIVEN(chooser, "sigma"), linear = evo_suits_linear_policy(chooser->spec);
    EVO_TRY(evo_weights_choose(chooser, tuned, 0));
    if (tuned) return EVO_OK;
    if (chooser->spec->deterministic) /* where its own restarts do better */
        cJSON_DeleteItemFromObject(chooser->chosen, "patience");
    else if (chooser->slow)
        EVO_TRY(evo_choose_number(chooser, "population", 24));
    return evo_choose_number(chooser, "sigma", evo_usual_sigma(chooser->spec) * (linear ? 2 : 1));
}

static const char *const CHOSEN[] = {EVO_WEIGHTS_CHOSEN, "sigma", NULL};

EVO_WEIGHTS_METHOD(cmaes, EVO_CMAES_SETTINGS,
                   .summary = "CMA-ES, which learns the shape of its search, for fixed networks",
                   .has_mean = true, .choose = choose, .chosen = CHOSEN,
                   .nominate = evo_weights_nominate, .measure = measure);
