#include "common/search/pareto.h"

#include "common/search/kernels.h"

/* The crowding of a front's ends: more than any sum of shares, but finite, so that it ranks. */
static const double END_CROWDING = 1e9;

/* How far a walk along one objective has come in one front. */
typedef struct evo_front_walk {
    double top, bottom, before_last;
    uint32_t last;
    bool started;
} evo_front_walk;

evo_status evo_pareto_create(evo_pareto *pareto, size_t capacity, size_t objectives) {
    *pareto = (evo_pareto){.objectives = objectives};
    EVO_TRY(EVO_NEW(pareto->order, capacity));
    EVO_TRY(EVO_NEW(pareto->front, capacity));
    EVO_TRY(EVO_NEW(pareto->crowding, capacity));
    EVO_TRY(EVO_NEW(pareto->columns, objectives * capacity));
    EVO_TRY(EVO_NEW(pareto->orders, objectives * capacity));
    EVO_TRY(EVO_NEW(pareto->dense_ranks, objectives * capacity));
    EVO_TRY(EVO_NEW(pareto->swept, objectives * evo_round_up_for_lanes(capacity)));
    if (objectives == 3) EVO_TRY(evo_staircases_create(&pareto->staircases, capacity));
    EVO_TRY(EVO_NEW(pareto->spare, capacity));
    EVO_TRY(EVO_NEW(pareto->counts, capacity + 1));
    EVO_TRY(EVO_NEW(pareto->walks, capacity));
    return evo_ranking_reserve(&pareto->ranking, capacity);
}

void evo_pareto_free(evo_pareto *pareto) {
    free(pareto->order);
    free(pareto->front);
    free(pareto->crowding);
    free(pareto->columns);
    free(pareto->orders);
    free(pareto->dense_ranks);
    free(pareto->swept);
    evo_staircases_free(&pareto->staircases);
    free(pareto->spare);
    free(pareto->counts);
    free(pareto->walks);
    evo_ranking_free(&pareto->ranking);
}

/* Replaces each value by its dense rank, so that dominance compares small integers. */
static void rank_objectives(evo_pareto *pareto, const double *values, size_t count) {
    size_t objectives = pareto->objectives;
    for (size_t i = 0; i < count; i++, values += objectives) {
        bool finite = evo_all_finite(values, objectives);
        for (size_t k = 0; k < objectives; k++)
            pareto->columns[k * count + i] = finite ? values[k] : -INFINITY;
    }
    for (size_t k = 0; k < objectives; k++) {
        const double *column = pareto->columns + k * count;
        evo_rank(&pareto->ranking, column, count);
        const uint32_t *order = pareto->ranking.order;
        memcpy(pareto->orders + k * count, order, count * sizeof *order);
        for (uint32_t place = 0, better = 0; place < count; place++) {
            better += place > 0 && column[order[place]] != column[order[place - 1]];
            pareto->dense_ranks[k * count + order[place]] = better;
        }
    }
}

/* A stable counting sort of `indices` into pareto->order. Every key is below `count`. */
static void sort_by(evo_pareto *pareto, const uint32_t *indices, const uint32_t *keys,
                    size_t count) {
    uint32_t *counts = pareto->counts;
    memset(counts, 0, (count + 1) * sizeof *counts);
    for (size_t i = 0; i < count; i++) counts[keys[i] + 1]++;
    for (size_t key = 0; key < count; key++) counts[key + 1] += counts[key];
    for (size_t i = 0; i < count; i++) pareto->spare[counts[keys[indices[i]]]++] = indices[i];
    memcpy(pareto->order, pareto->spare, count * sizeof *pareto->order);
}

static bool equal(const evo_pareto *pareto, size_t count, uint32_t a, uint32_t b) {
    for (size_t k = 0; k < pareto->objectives; k++)
        if (pareto->dense_ranks[k * count + a] != pareto->dense_ranks[k * count + b]) return false;
    return true;
}

/* With two objectives, only each front's best second rank matters. Those rise from front to front,
 * so a binary search finds the point's. */
static uint32_t join_of_two(uint32_t *bests, size_t *fronts, uint32_t second_rank) {
    size_t low = 0, high = *fronts;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (bests[middle] <= second_rank)
            low = middle + 1;
        else
            high = middle;
    }
    bests[low] = second_rank;
    *fronts += low == *fronts;
    return (uint32_t)low;
}

/* A point's front is one after the deepest front of those that dominate it. In lexicographic order
 * only earlier points can, and the first objective needs no comparing. */
static void find_fronts(evo_pareto *pareto, size_t count) {
    size_t objectives = pareto->objectives, stride = evo_round_up_for_lanes(count), seen = 0;
    const uint32_t *order = pareto->orders + (objectives - 1) * count;
    for (size_t k = objectives - 1; k-- > 0; order = pareto->order)
        sort_by(pareto, order, pareto->dense_ranks + k * count, count);

    const evo_search_kernels *kernels = evo_kernels();
    int32_t *swept = pareto->swept;
    memset(swept, 0, stride * sizeof *swept);
    evo_staircases_clear(&pareto->staircases);
    for (size_t place = 0; place < count; place++) {
        uint32_t i = order[place];
        bool repeat = place > 0 && equal(pareto, count, i, order[place - 1]);
        pareto->crowding[i] = repeat ? -1 : 0;
        if (repeat) {
            pareto->front[i] = pareto->front[order[place - 1]];
        } else if (objectives == 2) {
            pareto->front[i] = join_of_two(pareto->spare, &seen, pareto->dense_ranks[count + i]);
        } else if (objectives == 3) {
            evo_stair point = {pareto->dense_ranks[count + i], pareto->dense_ranks[2 * count + i]};
            pareto->front[i] = evo_staircases_join(&pareto->staircases, point);
        } else {
            for (size_t k = 1; k < objectives; k++)
                swept[k * stride + seen] = (int32_t)pareto->dense_ranks[k * count + i];
            pareto->front[i] = (uint32_t)kernels->deepest(swept, stride, objectives, seen);
            swept[seen++] = (int32_t)pareto->front[i] + 1;
        }
    }
}

/* Adds the gap between each point's neighbours in its front, as a share of the front's extent. */
static void add_crowding(evo_pareto *pareto, const double *column, const uint32_t *order,
                         size_t count) {
    for (size_t i = 0; i < count; i++) pareto->walks[pareto->front[i]].started = false;
    for (size_t place = 0; place < count; place++)
        pareto->walks[pareto->front[order[place]]].bottom = column[order[place]] / 2;
    for (size_t place = 0; place < count; place++) {
        uint32_t i = order[place];
        evo_front_walk *walk = &pareto->walks[pareto->front[i]];
        double value = column[i] / 2; /* so that no difference overflows */
        if (pareto->crowding[i] < 0) continue;
        if (!walk->started) {
            *walk = (evo_front_walk){value, walk->bottom, INFINITY, i, true};
        } else if (walk->top > walk->bottom) {
            double gap = (walk->before_last - value) / (walk->top - walk->bottom);
            pareto->crowding[walk->last] += EVO_MIN(gap, END_CROWDING);
            walk->before_last = column[walk->last] / 2;
            walk->last = i;
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        const evo_front_walk *walk = &pareto->walks[pareto->front[i]];
        if (walk->last == i && walk->top > walk->bottom) pareto->crowding[i] += END_CROWDING;
    }
}

void evo_pareto_sort(evo_pareto *pareto, const double *values, size_t count) {
    rank_objectives(pareto, values, count);
    find_fronts(pareto, count);
    for (size_t k = 0; k < pareto->objectives; k++)
        add_crowding(pareto, pareto->columns + k * count, pareto->orders + k * count, count);
    evo_rank(&pareto->ranking, pareto->crowding, count);
    sort_by(pareto, pareto->ranking.order, pareto->front, count);
}
