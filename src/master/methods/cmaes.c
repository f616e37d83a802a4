#include "common/search/cmaes.h"
#include "master/methods/shared/weights.h"

static int measure(const void *self, evo_measure measures[EVO_MAX_MEASURES]) {
    measures[0] =
        (evo_measure){"sigma", evo_cmaes_width(((const evo_weights *)self)->search), NULL};
    return 1;
}

EVO_WEIGHTS_METHOD(cmaes, EVO_CMAES_SETTINGS,
                   .summary = "CMA-ES, which learns the shape of its search, for fixed networks",
                   .nominate = evo_weights_nominate, .measure = measure);
