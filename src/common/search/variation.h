/* Crossover and mutation of vectors of numbers. Those of bit strings are in bitstring.h. */
#pragma once

#include "common/search/search.h"

#include <math.h>

enum { EVO_UNIFORM, EVO_ONE_POINT, EVO_TWO_POINT, EVO_SBX };
enum { EVO_GAUSSIAN, EVO_POLYNOMIAL };

typedef struct evo_variation {
    int crossover, mutation;
    double crossover_rate, crossover_index;
    double mutation_rate, mutation_size, mutation_index;
} evo_variation;

extern const char *const EVO_CROSSOVERS[], *const EVO_MUTATIONS[];

/* The rows of a settings table over evo_variation. Optimisers differ in their usual operators. */
#define EVO_VARIATION_ROWS(usual_crossover, usual_mutation, rate_help)                             \
    EVO_CHOICE(evo_variation, crossover, usual_crossover, EVO_CROSSOVERS,                          \
               "how two parents mix: swapping any genes, a tail or a stretch, or blending them"),  \
        EVO_REAL(evo_variation, crossover_rate, 0.9, 0, 1, "the chance that two parents mix"),     \
        EVO_REAL(evo_variation, crossover_index, 15, 0, 1000,                                      \
                 "for sbx; higher keeps children nearer their parents"),                           \
        EVO_CHOICE(evo_variation, mutation, usual_mutation, EVO_MUTATIONS,                         \
                   "the shape of a mutation"),                                                     \
        EVO_REAL(evo_variation, mutation_rate, NAN, 0, 1,                                          \
                 "the chance that a gene mutates; " rate_help),                                    \
        EVO_REAL(evo_variation, mutation_size, 0.2, 0, 1e9,                                        \
                 "the deviation of a mutation; with bounds, of a gaussian one as a share of the "  \
                 "range"),                                                                         \
        EVO_REAL(evo_variation, mutation_index, 20, 0, 1000,                                       \
                 "for polynomial; higher makes mutations smaller")

/* 64 bits, each set with this probability. */
uint64_t evo_chances(evo_random *random, double probability);

/* Which of a string's genes two children swap. */
typedef struct evo_crossing {
    bool uniform;
    size_t from, to;
} evo_crossing;

evo_crossing evo_crossing_draw(int crossover, size_t genes, evo_random *random);
/* A bit for each of the 64 genes from `first` on; none past the string's end. */
uint64_t evo_crossing_mask(evo_crossing crossing, size_t first, evo_random *random);

/* Two children, which start as copies of their parents, cross over and mutate in place.
 * `second` may be thrown away afterwards, but not be NULL. */
void evo_vary(const evo_variation *how, const evo_problem *problem, double *first, double *second,
              evo_random *random);
