/* Crossover and mutation of vectors of numbers. Those of bit strings are in bits.h. */
#pragma once

#include "common/search/search.h"

enum { EVO_UNIFORM, EVO_ONE_POINT, EVO_TWO_POINT, EVO_SBX };
enum { EVO_GAUSSIAN, EVO_POLYNOMIAL };

typedef struct evo_variation {
    int crossover, mutation;
    double crossover_rate, crossover_index;
    double mutation_rate, mutation_size, mutation_index;
} evo_variation;

extern const char *const EVO_CROSSOVERS[], *const EVO_MUTATIONS[];

/* Two children, which start as copies of their parents, cross over and mutate in place.
 * `second` may be thrown away afterwards, but not be NULL. */
void evo_vary(const evo_variation *how, const evo_problem *problem, double *first, double *second,
              evo_random *random);
