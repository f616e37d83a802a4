/* Restarts of CMA-ES in two regimes, which get equal evaluations (after BIPOP, Hansen 2009). Ever
 * larger populations see past ripples; small, narrow searches try optima that no trend leads to. */
#pragma once

#include "common/search/optimiser.h"

typedef struct evo_bipop {
    size_t lambda_large; /* the population of the latest large search */
    size_t small;        /* 1 while the search is a small one */
    double balance;      /* the evaluations of large searches, less those of small ones */
    double record;       /* the best fitness of all earlier searches */
} evo_bipop;

typedef struct evo_restart {
    size_t lambda;
    double sigma;
} evo_restart;

/* The first search counts as a large one. */
void evo_bipop_reset(evo_bipop *bipop, size_t lambda);
void evo_bipop_count(evo_bipop *bipop, size_t evaluations);
/* True if a small search, with this best so far and this spread of fitness in its latest
 * generation, is too far behind to be worth finishing. */
bool evo_bipop_is_hopeless(const evo_bipop *bipop, double best, double spread);
/* The search that follows one which reached `best`. */
evo_restart evo_bipop_next(evo_bipop *bipop, double best, evo_restart first, size_t capacity,
                           evo_random *random);
evo_status evo_bipop_serialise(evo_bipop *bipop, size_t least, size_t capacity,
                               evo_serialiser *serialiser);
