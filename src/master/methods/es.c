#include "common/search/es.h"
#include "master/methods/shared/weights.h"

static evo_status choose(evo_chooser *chooser) {
    bool tuned = EVO_IS_GIVEN(chooser, "sigma", "learning_rate", "update");
    double sigma = evo_usual_sigma(chooser->spec);
    EVO_TRY(evo_weights_choose(chooser, tuned, 0));
    if (tuned) return EVO_OK;
    if (evo_is_thrifty(chooser))
        EVO_TRY(evo_choose_number(chooser, "population", chooser->slow ? 32 : 64));
    EVO_TRY(evo_choose(chooser, "update", cJSON_CreateString("ars")));
    EVO_TRY(evo_choose_number(chooser, "sigma", sigma));
    return evo_choose_number(chooser, "learning_rate", 0.7 * sigma);
}

static const char *const CHOSEN[] = {EVO_WEIGHTS_CHOSEN, "update", "sigma", "learning_rate", NULL};

EVO_WEIGHTS_METHOD(es, EVO_ES_SETTINGS,
                   .summary = "an evolution strategy, for fixed networks of any size",
                   .has_mean = true, .choose = choose, .chosen = CHOSEN,
                   .nominate = evo_weights_nominate);
