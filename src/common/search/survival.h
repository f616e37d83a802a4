/* NSGA-II's survivor selection, for any kind of genome. A generation's pool is the survivors and
 * then their children.
 *
 * Under noise, one lucky result would hold its place on the front for ever. So survivors then play
 * again in every generation, and compete with their mean result less its standard error. */
#pragma once

#include "common/search/optimiser.h"
#include "common/search/pareto.h"

typedef struct evo_survival {
    size_t population, objectives;
    bool noisy;
    size_t count;    /* of survivors, the best first; none before the first generation */
    double *means;   /* [pool][objectives] */
    double *samples; /* [pool]: how many results each mean stands for */
    double noise[EVO_MAX_SEARCH_OBJECTIVES]; /* the variance of one result */
    uint32_t *origins; /* after an update, where in the pool each survivor was */

    /* Working space. */
    evo_pareto pareto;
    double *values;
    uint32_t *members;
} evo_survival;

/* `population` is the candidates of a generation: children, and under noise the survivors too. */
evo_status evo_survival_create(evo_survival *survival, size_t population, size_t objectives,
                               bool noisy);
void evo_survival_free(evo_survival *survival);
void evo_survival_reset(evo_survival *survival);
/* Keeps the survivors as parents, but none of their results. */
void evo_survival_forget(evo_survival *survival);

static inline size_t evo_survival_room(const evo_survival *survival) {
    return survival->noisy ? survival->population / 2 : survival->population;
}

/* How many of the coming generation's candidates, from the first on, are the survivors. */
static inline size_t evo_survival_reevaluations(const evo_survival *survival) {
    return survival->noisy ? survival->count : 0;
}

/* A survivor, by crowded binary tournament. */
static inline uint32_t evo_survival_parent(const evo_survival *survival, evo_random *random) {
    return evo_tournament(survival->count, 2, random);
}

/* Takes the candidates' results[population][objectives]. */
void evo_survival_update(evo_survival *survival, const double *results);

/* The survivors whose means are distinct and not dominated, by falling first objective; under
 * noise, of those that have played often enough to tell. Valid until the next call or update. */
size_t evo_survival_front(evo_survival *survival, const uint32_t **members);

evo_status evo_survival_serialise(evo_survival *survival, evo_serialiser *serialiser);
