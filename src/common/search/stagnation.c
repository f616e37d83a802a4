#include "common/search/stagnation.h"

#include <float.h>

void evo_stagnation_reset(evo_stagnation *stagnation) {
    *stagnation = (evo_stagnation){.best = -DBL_MAX, .median = -DBL_MAX};
}

/* The median counts too, since one lucky point may stay the best through a long, steady climb. */
void evo_stagnation_update(evo_stagnation *stagnation, double best, double median) {
    bool rose = best > stagnation->best || median > stagnation->median;
    stagnation->generations = rose ? 0 : stagnation->generations + 1;
    stagnation->best = EVO_MAX(stagnation->best, best);
    stagnation->median = EVO_MAX(stagnation->median, median);
}

evo_status evo_stagnation_serialise(evo_stagnation *stagnation, evo_serialiser *serialiser) {
    if (evo_serialiser_lacks(serialiser, "stagnant")) { /* it was saved while nothing watched */
        evo_stagnation_reset(stagnation);
        return EVO_OK;
    }
    EVO_TRY(evo_serialise_reals(serialiser, "highest_best", 1, 1, &stagnation->best));
    EVO_TRY(evo_serialise_reals(serialiser, "highest_median", 1, 1, &stagnation->median));
    return evo_serialise_count(serialiser, "stagnant", 0, SIZE_MAX / 2, &stagnation->generations);
}
