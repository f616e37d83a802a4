#include "common/search/selection.h"

#include "common/search/kernels.h"

/* Up to here, comparing every pair in vectors beats sorting. */
enum { PAIRS_PER_LANE = 24, RUN = 16 };

typedef struct evo_ranked {
    double fitness;
    uint32_t index;
} evo_ranked;

static const char *const SELECTIONS[] = {"tournament", "roulette", "truncation", NULL};

const evo_setting EVO_SELECTION_SETTINGS[] = {
    EVO_CHOICE(evo_selection, selection, EVO_TOURNAMENT, SELECTIONS, "how parents are chosen"),
    EVO_INT(evo_selection, tournament, 3, 1, 1000, "how many compete in a tournament"),
    EVO_REAL(evo_selection, truncation, 0.2, 0, 1, "the share that breeds under truncation"),
    {0},
};

evo_status evo_ranking_reserve(evo_ranking *ranking, size_t count) {
    if (count <= ranking->capacity) return EVO_OK;
    evo_ranking_free(ranking);
    EVO_TRY(EVO_NEW(ranking->order, count));
    EVO_TRY(EVO_NEW(ranking->scratch, 2 * count + EVO_BLOCK));
    ranking->capacity = count;
    return EVO_OK;
}

void evo_ranking_free(evo_ranking *ranking) {
    free(ranking->order);
    free(ranking->scratch);
    *ranking = (evo_ranking){0};
}

static void merge(const evo_ranked *left, const evo_ranked *middle, const evo_ranked *end,
                  evo_ranked *merged) {
    const evo_ranked *right = middle;
    while (left < middle && right < end) {
        bool overtakes = right->fitness > left->fitness;
        *merged++ = *(overtakes ? right : left);
        right += overtakes;
        left += !overtakes;
    }
    while (left < middle) *merged++ = *left++;
    while (right < end) *merged++ = *right++;
}

static void rank_few(const double *fitness, size_t count, double *keys, uint32_t *order) {
    for (size_t i = 0; i < evo_padded(count); i++)
        keys[i] = i < count ? evo_comparable(fitness[i]) : -INFINITY;
    evo_kernels()->rank(keys, count, order);
}

static void rank_many(const double *fitness, size_t count, evo_ranked *from, uint32_t *order) {
    evo_ranked *to = from + count;
    for (size_t start = 0; start < count; start += RUN) {
        _Alignas(64) double keys[RUN];
        size_t length = EVO_MIN(RUN, count - start);
        rank_few(fitness + start, length, keys, order);
        for (size_t i = 0; i < length; i++)
            from[start + i] = (evo_ranked){keys[order[i]], (uint32_t)start + order[i]};
    }
    for (size_t run = RUN; run < count; run *= 2) {
        for (size_t start = 0; start < count; start += 2 * run)
            merge(from + start, from + EVO_MIN(start + run, count),
                  from + EVO_MIN(start + 2 * run, count), to + start);
        evo_ranked *merged = to;
        to = from;
        from = merged;
    }
    for (size_t i = 0; i < count; i++) order[i] = from[i].index;
}

void evo_rank(evo_ranking *ranking, const double *fitness, size_t count) {
    if (count > PAIRS_PER_LANE * (size_t)evo_isa_current()->lanes)
        rank_many(fitness, count, ranking->scratch, ranking->order);
    else if (count > 0)
        rank_few(fitness, count, (double *)ranking->scratch, ranking->order);
    ranking->count = ranking->finite = count;
    while (ranking->finite > 0 && !isfinite(fitness[ranking->order[ranking->finite - 1]]))
        ranking->finite--;
}

void evo_roulette_wheel(const evo_ranking *ranking, const double *fitness, double *wheel) {
    size_t eligible = ranking->finite ? ranking->finite : ranking->count;
    if (eligible == 0) return;
    /* Halves, so that no difference overflows. */
    double worst = fitness[ranking->order[eligible - 1]] / 2;
    double range = ranking->finite ? fitness[ranking->order[0]] / 2 - worst : 0, sum = 0;
    for (size_t place = 0; place < ranking->count; place++) {
        double lead = range > 0 ? (fitness[ranking->order[place]] / 2 - worst) / range : 1;
        if (place < eligible) sum += lead + 0.1 / (double)eligible;
        wheel[place] = sum;
    }
}

uint32_t evo_roulette(const double *wheel, size_t count, evo_random *random) {
    double draw = evo_uniform(random) * wheel[count - 1];
    size_t place = 0;
    for (; count > 1; count -= count / 2)
        place += wheel[place + count / 2 - 1] <= draw ? count / 2 : 0;
    return (uint32_t)place;
}

uint32_t evo_select(const evo_selection *how, const evo_ranking *ranking, const double *wheel,
                    evo_random *random) {
    const uint32_t *order = ranking->order;
    size_t count = ranking->finite ? ranking->finite : ranking->count;
    switch (how->selection) {
    case EVO_ROULETTE: return order[evo_roulette(wheel, count, random)];
    case EVO_TRUNCATION: return order[evo_truncation(count, how->truncation, random)];
    default: return order[evo_tournament(count, how->tournament, random)];
    }
}
