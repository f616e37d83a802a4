#include "common/search/variation.h"

#include "common/search/kernels.h"
#include "common/search/optimiser.h"

const char *const EVO_CROSSOVERS[] = {"uniform", "one-point", "two-point", "sbx", NULL};
const char *const EVO_MUTATIONS[] = {"gaussian", "polynomial", NULL};

/* Without both bounds, a polynomial mutation's range is this many mutation_sizes. With the default
 * index, its deviation is then about one mutation_size. */
enum { UNBOUNDED_RANGE = 16 };

/* Compares 64 random fractions with the probability, a binary digit of each at a time. Every draw
 * settles half of those that are left, so about eight draws settle all. */
uint64_t evo_chances(evo_random *random, double probability) {
    if (probability >= 1) return UINT64_MAX;
    uint64_t below = 0, equal = UINT64_MAX, digits = (uint64_t)(int64_t)(probability * 0x1p63) << 1;
    while (equal && digits) {
        for (int i = 0; i < 8; i++, digits <<= 1) {
            uint64_t differing = equal & evo_bits(random);
            below |= differing & -(digits >> 63);
            equal ^= differing;
        }
    }
    return below;
}

evo_crossing evo_crossing_draw(int crossover, size_t genes, evo_random *random) {
    if (crossover == EVO_UNIFORM || crossover == EVO_SBX) return (evo_crossing){true, 0, genes};
    if (genes < 2) return (evo_crossing){0};
    size_t cut = 1 + evo_below(random, (uint32_t)genes - 1), other = genes;
    if (crossover == EVO_TWO_POINT) {
        other = 1 + evo_below(random, (uint32_t)genes - 1);
        other += other >= cut;
    }
    return (evo_crossing){false, EVO_MIN(cut, other), EVO_MAX(cut, other)};
}

/* Those of the 64 genes from `first` on that come before `end`. */
static uint64_t genes_before(size_t end, size_t first) {
    return end <= first ? 0 : end - first >= 64 ? UINT64_MAX : (UINT64_C(1) << (end - first)) - 1;
}

uint64_t evo_crossing_mask(evo_crossing crossing, size_t first, evo_random *random) {
    uint64_t mask = genes_before(crossing.to, first) & ~genes_before(crossing.from, first);
    return crossing.uniform ? mask & evo_bits(random) : mask;
}

/* Simulated binary crossover (Deb and Agrawal 1995): how far apart the children lie, as a multiple
 * of their parents' distance. A negative factor swaps them. */
static double sbx_factor(double index, evo_random *random) {
    uint64_t bits = evo_bits(random);
    double inward = (double)(int64_t)((bits >> 11) + 1) * 0x1p-53;
    double factor = evo_pow(inward, (bits & 1 ? 1 : -1) / (index + 1));
    return bits & 2 ? factor : -factor;
}

static void blend(const evo_variation *how, const evo_problem *problem, double *first,
                  double *second, size_t gene, evo_random *random) {
    double a = first[gene], b = second[gene];
    if (a == b) return;
    double offset = sbx_factor(how->crossover_index, random) * (a - b) / 2;
    first[gene] = evo_confine(problem, gene, (a + b) / 2 + offset);
    second[gene] = evo_confine(problem, gene, (a + b) / 2 - offset);
}

static void cross(const evo_variation *how, const evo_problem *problem, double *first,
                  double *second, evo_random *random) {
    const evo_search_kernels *kernels = evo_kernels();
    evo_crossing crossing = evo_crossing_draw(how->crossover, problem->dimensions, random);
    for (size_t base = crossing.from; base < crossing.to; base += 64) {
        uint64_t mask = evo_crossing_mask(crossing, base, random);
        if (how->crossover == EVO_SBX)
            for (; mask; mask &= mask - 1)
                blend(how, problem, first, second, base + (size_t)__builtin_ctzll(mask), random);
        else
            kernels->swap(first + base, second + base, EVO_MIN(crossing.to - base, 64), mask);
    }
}

static double mutation(const evo_variation *how, const evo_problem *problem, size_t gene,
                       evo_random *random) {
    bool gaussian = how->mutation == EVO_GAUSSIAN;
    double range = evo_range_of(problem, gene);
    if (isinf(range)) range = gaussian ? 1 : UNBOUNDED_RANGE * how->mutation_size;
    if (gaussian) return how->mutation_size * range * evo_normal(random);
    double side = 2 * evo_uniform(random) - 1;
    return copysign(range * (1 - evo_pow(fabs(side), 1 / (how->mutation_index + 1))), side);
}

static void mutate(const evo_variation *how, const evo_problem *problem, double *genes,
                   evo_random *random) {
    size_t count = problem->dimensions;
    if (problem->mutate) {
        problem->mutate(problem->user, genes, random);
        if (problem->low) evo_search_centre(problem, genes, genes);
        return;
    }
    for (size_t base = 0; base < count; base += 64) {
        uint64_t mask = evo_chances(random, how->mutation_rate) & genes_before(count, base);
        for (; mask; mask &= mask - 1) {
            size_t i = base + (size_t)__builtin_ctzll(mask);
            genes[i] = evo_confine(problem, i, genes[i] + mutation(how, problem, i, random));
        }
    }
}

void evo_vary(const evo_variation *how, const evo_problem *problem, double *first, double *second,
              evo_random *random) {
    if (evo_chance(random, how->crossover_rate)) cross(how, problem, first, second, random);
    mutate(how, problem, first, random);
    mutate(how, problem, second, random);
}
