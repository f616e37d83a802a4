/* What the optimisers share behind search.h. */
#pragma once

#include "common/maths.h"
#include "common/search/search.h"

/* Bounds the genes that have no bounds, far from any overflow. */
#define EVO_FAR 1e100

static inline double evo_confine(const evo_problem *problem, size_t gene, double x) {
    x = evo_clamp(x, -EVO_FAR, EVO_FAR);
    return problem->low ? evo_clamp(x, problem->low[gene], problem->high[gene]) : x;
}

/* The distance between a gene's bounds; infinite unless it has both. */
static inline double evo_range_of(const evo_problem *problem, size_t gene) {
    return problem->low ? problem->high[gene] - problem->low[gene] : INFINITY;
}

evo_status evo_search_check_bounds(size_t dimension, double low, double high);

/* The random stream of the coming generation. */
static inline evo_random evo_search_random(const evo_search *search) {
    return evo_stream(search->key, EVO_BREEDING, search->generation, 0);
}

/* `start`, or if that is NULL the centre that evo_search_restart describes. */
void evo_search_centre(const evo_problem *problem, const double *start, double *centre);

/* Individual `index` of a first generation: one of the starts, or else a random one. */
void evo_search_initial_point(const evo_search *search, const double *starts, size_t count,
                              size_t index, double *genes);

/* Saves or loads an optimiser's arrays, so that one function lists them for both. */
typedef struct evo_serialiser {
    const char *prefix;
    evo_state *saving; /* NULL when loading */
    const evo_state *loading;
} evo_serialiser;

/* True when loading a state that has no such array. */
bool evo_serialiser_lacks(const evo_serialiser *serialiser, const char *name);
evo_status evo_serialise_array(evo_serialiser *serialiser, const char *name, evo_type type,
                               size_t rows, size_t columns, void *data);
/* Refuses to load what is not finite. */
evo_status evo_serialise_reals(evo_serialiser *serialiser, const char *name, size_t rows,
                               size_t columns, double *data);
/* Refuses to load a count outside least..most. */
evo_status evo_serialise_count(evo_serialiser *serialiser, const char *name, size_t least,
                               size_t most, size_t *count);

/* Fills in an evo_optimiser from static functions that have its members' names. */
#define EVO_OPTIMISER_FUNCTIONS                                                                    \
    .prepare = prepare, .create = create, .destroy = destroy, .restart = restart, .ask = ask,      \
    .tell = tell, .recommend = recommend, .serialise = serialise
