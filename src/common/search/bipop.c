#include "common/search/bipop.h"

#include <float.h>

/* Chosen on BBOB's instances 101 to 112. With half of the budget, large searches must grow faster
 * than in IPOP. */
enum { GROWTH = 4, HOPELESS_SPREADS = 3 };
static const double LARGE_SIGMA = 0.5, NARROWEST_SIGMA = 0.01; /* as shares of the first */

void evo_bipop_reset(evo_bipop *bipop, size_t lambda) {
    *bipop = (evo_bipop){.lambda_large = lambda, .record = -DBL_MAX};
}

void evo_bipop_count(evo_bipop *bipop, size_t evaluations) {
    bipop->balance += bipop->small ? -(double)evaluations : (double)evaluations;
}

/* A large search always finishes: in a curved valley the spread is small long before the end. */
bool evo_bipop_is_hopeless(const evo_bipop *bipop, double best, double spread) {
    return bipop->small && bipop->record - best > HOPELESS_SPREADS * spread;
}

evo_restart evo_bipop_next(evo_bipop *bipop, double best, evo_restart first, size_t capacity,
                           evo_random *random) {
    bipop->record = EVO_MAX(bipop->record, best);
    bipop->small = bipop->balance > 0;
    if (!bipop->small) {
        bipop->lambda_large = EVO_MIN(GROWTH * bipop->lambda_large, capacity);
        return (evo_restart){bipop->lambda_large, LARGE_SIGMA * first.sigma};
    }
    double u = evo_uniform(random), v = evo_uniform(random);
    double most = EVO_MAX(1, (double)bipop->lambda_large / 2 / (double)first.lambda);
    size_t lambda = (size_t)((double)first.lambda * evo_pow(most, u * u));
    return (evo_restart){EVO_MAX(lambda, first.lambda), first.sigma * evo_pow(NARROWEST_SIGMA, v)};
}

evo_status evo_bipop_serialise(evo_bipop *bipop, size_t least, size_t capacity,
                               evo_serialiser *serialiser) {
    if (evo_serialiser_lacks(serialiser, "large_population")) { /* it was saved without bipop */
        evo_bipop_reset(bipop, least);
        return EVO_OK;
    }
    EVO_TRY(
        evo_serialise_count(serialiser, "large_population", least, capacity, &bipop->lambda_large));
    EVO_TRY(evo_serialise_count(serialiser, "small", 0, 1, &bipop->small));
    EVO_TRY(evo_serialise_reals(serialiser, "balance", 1, 1, &bipop->balance));
    return evo_serialise_reals(serialiser, "record", 1, 1, &bipop->record);
}
