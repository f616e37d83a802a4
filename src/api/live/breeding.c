/* One cycle of a live population, by the operators that the genetic algorithm uses. */
#include "api/live/population.h"
#include "common/search/selection.h"

evo_status evo_select_by_roulette(void *context, const double *fitness, size_t count,
                                  size_t *parents, size_t wanted, uint64_t *chance) {
    (void)context;
    EVO_AUTO(evo_ranking) ranking = {0};
    EVO_AUTO_FREE double *wheel = NULL;
    EVO_TRY(evo_ranking_reserve(&ranking, count));
    EVO_TRY(EVO_NEW(wheel, count));
    evo_rank(&ranking, fitness, count);
    evo_roulette_wheel(&ranking, fitness, wheel);
    evo_random random = {*chance};
    for (size_t i = 0; i < wanted; i++)
        parents[i] = ranking.order[evo_roulette(wheel, count, &random)];
    *chance = random.counter;
    return EVO_OK;
}

void evo_cross_at_one_point(void *context, const evo_bit_layout *layout, size_t bits,
                            uint64_t *first, uint64_t *second, uint64_t *chance) {
    (void)context;
    evo_random random = {*chance};
    evo_bitstring_cross(layout, EVO_ONE_POINT, bits, first, second, &random);
    *chance = random.counter;
}

void evo_flip_bits(void *context, uint64_t *genes, size_t bits, double rate, uint64_t *chance) {
    (void)context;
    evo_random random = {*chance};
    evo_bitstring_flip(genes, bits, rate, &random);
    *chance = random.counter;
}

static evo_random stream_of(const evo_population *p, evo_purpose purpose, uint64_t cycle) {
    return evo_stream(p->plan.seed, purpose, cycle, evo_hash(0, p->name, strlen(p->name)));
}

void evo_cycle_initialise(evo_population *p) {
    evo_random random = stream_of(p, EVO_INITIALISING, 0);
    p->cycle.births = p->plan.first_count;
    for (size_t i = 0; i < p->cycle.births; i++)
        evo_bitstring_flip(p->cycle.children + i * p->words, p->bits, 0.5, &random);
}

void evo_cycle_copy_members(evo_population *p) {
    evo_cycle *cycle = &p->cycle;
    size_t size = p->words * sizeof(uint64_t);
    cycle->number = p->cycles;
    cycle->count = 0;
    memcpy(cycle->genes, p->last_genes, size);
    for (size_t slot = 0; slot < p->used; slot++) {
        if (p->members[slot].removed) continue;
        memcpy(cycle->genes + cycle->count * p->words, p->genes + slot * p->words, size);
        cycle->ids[cycle->count] = p->members[slot].id;
        cycle->fitness[cycle->count++] = p->members[slot].fitness;
    }
}

static void mutate_children(evo_population *p, uint64_t *chance) {
    for (size_t i = 0; i < p->cycle.births; i++) {
        uint64_t *child = p->cycle.children + i * p->words;
        p->plan.mutate(p->plan.operators, child, p->bits, p->plan.mutation_rate, chance);
        if (p->bits % 64) child[p->words - 1] &= (UINT64_C(1) << p->bits % 64) - 1;
    }
}

/* From the first `eligible` places of the ranking. */
static evo_status cross_parents(evo_population *p, const evo_ranking *ranking, size_t eligible,
                                uint64_t *chance) {
    evo_cycle *cycle = &p->cycle;
    size_t wanted = (cycle->births + 1) / 2 * 2;
    EVO_AUTO_FREE size_t *parents = NULL;
    EVO_AUTO_FREE double *fitness = NULL;
    EVO_TRY(EVO_NEW(parents, wanted));
    EVO_TRY(EVO_NEW(fitness, eligible));
    for (size_t place = 0; place < eligible; place++)
        fitness[place] = cycle->fitness[ranking->order[place]];
    evo_set_error("the selector failed");
    EVO_TRY(p->plan.select(p->plan.operators, fitness, eligible, parents, wanted, chance));
    for (size_t i = 0; i < wanted; i++) {
        if (parents[i] >= eligible)
            return evo_fail(EVO_BAD_INPUT, "the selector chose index %zu of %zu", parents[i],
                            eligible);
        uint64_t *child = cycle->children + i * p->words;
        memcpy(child, cycle->genes + ranking->order[parents[i]] * p->words,
               p->words * sizeof(uint64_t));
        if (i % 2)
            p->plan.breed(p->plan.operators, &p->plan.layout, p->bits, child - p->words, child,
                          chance);
    }
    return EVO_OK;
}

static evo_status replace_the_least_fit(evo_population *p, uint64_t *chance) {
    evo_cycle *cycle = &p->cycle;
    EVO_AUTO(evo_ranking) ranking = {0};
    EVO_TRY(evo_ranking_reserve(&ranking, cycle->count));
    evo_rank(&ranking, cycle->fitness, cycle->count);
    double count = (double)cycle->count;
    cycle->deaths = (size_t)(p->plan.dying_rate * count + 0.5);
    size_t survivors = cycle->count - cycle->deaths;
    for (size_t i = 0; i < cycle->deaths; i++)
        cycle->dying[i] = cycle->ids[ranking.order[survivors + i]];
    /* The margin keeps 0.07 x 100 from rounding up to 8. */
    cycle->births = (size_t)fmin(ceil(p->plan.increase_rate * count * (1 - 1e-12)),
                                 (double)(p->plan.max_count - survivors));
    return cycle->births ? cross_parents(p, &ranking, survivors ? survivors : cycle->count, chance)
                         : EVO_OK;
}

evo_status evo_cycle_breed(evo_population *p) {
    evo_cycle *cycle = &p->cycle;
    uint64_t chance = stream_of(p, EVO_BREEDING, cycle->number).counter;
    cycle->deaths = cycle->births = 0;
    if (cycle->count) {
        EVO_TRY_IN(p->name, replace_the_least_fit(p, &chance));
    } else if (p->plan.extinction == EVO_REFOUND) {
        for (; cycle->births < p->plan.first_count; cycle->births++)
            memcpy(cycle->children + cycle->births * p->words, cycle->genes,
                   p->words * sizeof(uint64_t));
    }
    mutate_children(p, &chance);
    return EVO_OK;
}
