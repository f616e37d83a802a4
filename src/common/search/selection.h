/* Ranking by fitness, and choosing parents. Higher fitness is better, what is not finite ranks
 * last, and ties go to the lower index. Only differences in fitness count, never its sign. */
#pragma once

#include "common/random.h"
#include "common/settings.h"

#include <math.h>

/* One value for all that is not finite, since the bits of a NaN differ between processors. */
static inline double evo_comparable(double fitness) {
    return isfinite(fitness) ? fitness : -INFINITY;
}

static inline bool evo_all_finite(const double *values, size_t count) {
    bool finite = true;
    for (size_t i = 0; i < count; i++) finite &= isfinite(values[i]) != 0;
    return finite;
}

/* A zeroed ranking is an empty one. */
typedef struct evo_ranking {
    uint32_t *order;      /* [count]: the index at each place, the best first */
    size_t count, finite; /* the first `finite` places have a finite fitness */
    size_t capacity;
    struct evo_ranked *scratch;
} evo_ranking;

/* Makes room to rank `count` values, so that ranking itself never allocates. */
evo_status evo_ranking_reserve(evo_ranking *ranking, size_t count);
void evo_ranking_free(evo_ranking *ranking);
void evo_rank(evo_ranking *ranking, const double *fitness, size_t count);

/* Each way of choosing gives a place in a ranking of `count`. */

/* The best of `size` drawn with replacement. */
static inline uint32_t evo_tournament(size_t count, int size, evo_random *random) {
    uint32_t best = UINT32_MAX;
    for (int i = 0; i < size; i++) {
        uint32_t place = evo_below(random, (uint32_t)count);
        best = EVO_MIN(best, place);
    }
    return best;
}

/* Any of the best `share`. */
static inline uint32_t evo_truncation(size_t count, double share, evo_random *random) {
    uint32_t kept = (uint32_t)(share * (double)count + 0.5);
    return evo_below(random, EVO_MAX(kept, 1));
}

/* Fills wheel[count] with running sums of each place's lead over the worst. The worst keeps a small
 * chance, equal fitness gives equal chances, and what is not finite gets none unless all is so. */
void evo_roulette_wheel(const evo_ranking *ranking, const double *fitness, double *wheel);
uint32_t evo_roulette(const double *wheel, size_t count, evo_random *random);

/* The same choice, made by settings. */

enum { EVO_TOURNAMENT, EVO_ROULETTE, EVO_TRUNCATION };

typedef struct evo_selection {
    int selection, tournament;
    double truncation;
} evo_selection;

extern const evo_setting EVO_SELECTION_SETTINGS[];

/* A parent's index. Only roulette reads the wheel. */
uint32_t evo_select(const evo_selection *how, const evo_ranking *ranking, const double *wheel,
                    evo_random *random);
