/* Tells when a search has stopped improving. It only compares values, so the units of fitness and
 * its offset do not matter. */
#pragma once

#include "common/search/optimiser.h"

typedef struct evo_stagnation {
    double best, median; /* the highest that any generation has had */
    size_t generations;  /* since either rose */
} evo_stagnation;

void evo_stagnation_reset(evo_stagnation *stagnation);
/* Takes a generation's best and median fitness. */
void evo_stagnation_update(evo_stagnation *stagnation, double best, double median);
evo_status evo_stagnation_serialise(evo_stagnation *stagnation, evo_serialiser *serialiser);
