/* Non-dominated sorting and crowding (Deb, Pratap, Agarwal and Meyarivan 2002). Every objective is
 * maximised, and a point with one that is not finite comes after all others. */
#pragma once

#include "common/search/selection.h"
#include "common/search/staircases.h"

typedef struct evo_pareto {
    size_t objectives;
    uint32_t *order;  /* the index at each place: by front, and within one by falling crowding */
    uint32_t *front;  /* of each index, from 0 */
    double *crowding; /* of each index: the crowding distance; negative for a duplicate */

    /* Working space. */
    evo_ranking ranking;
    double *columns;       /* [objectives][count] */
    uint32_t *orders;      /* [objectives][count]: the indices by each objective, the best first */
    uint32_t *dense_ranks; /* [objectives][count]: how many distinct values are better */
    int32_t *swept; /* [objectives][count]: fronts and dense ranks, in the order of the sweep */
    evo_staircases staircases;
    uint32_t *spare, *counts;
    struct evo_front_walk *walks;
} evo_pareto;

evo_status evo_pareto_create(evo_pareto *pareto, size_t capacity, size_t objectives);
void evo_pareto_free(evo_pareto *pareto);

/* Of values[count][objectives]. Takes time count log count for two or three objectives, and
 * count^2 / lanes for more. */
void evo_pareto_sort(evo_pareto *pareto, const double *values, size_t count);
