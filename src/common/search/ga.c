#include "common/search/ga.h"

#include "common/search/bitstring.h"
#include "common/search/optimiser.h"

#define refuse(...) evo_fail(EVO_BAD_INPUT, __VA_ARGS__)

static const evo_setting VARIATION[] = {
    EVO_VARIATION_ROWS(EVO_UNIFORM, EVO_GAUSSIAN, "null is 0.15, or one bit of a bit string"),
    {0},
};

const evo_setting EVO_GA_SETTINGS[] = {
    EVO_INT(evo_ga_settings, population, 100, 2, EVO_MAX_SEARCH_POPULATION,
            "candidates in a generation"),
    EVO_REAL(evo_ga_settings, elites, 0.2, 0, 1,
             "the share of the best that go on unchanged; any above 0 keeps at least one"),
    EVO_INCLUDE(evo_ga_settings, selection, EVO_SELECTION_SETTINGS),
    EVO_INCLUDE(evo_ga_settings, variation, VARIATION),
    {0},
};

/* A genome is a row of doubles, or of a bit string's words. */
typedef struct ga {
    evo_search search;
    size_t bits, genome_size;
    char *parents; /* the last generation; before the first, the initial genomes */
    char *strings; /* the coming generation, if it is not the points themselves */
    char *spare;   /* the unused sibling of an odd last child */
    double *fitness, *wheel;
    evo_ranking ranking;
} ga;

static size_t elite_count(const evo_ga_settings *settings) {
    size_t count = (size_t)floor(settings->elites * settings->population + 0.5);
    return EVO_MAX(count, settings->elites > 0);
}

static evo_status measure_genome(const evo_problem *problem, size_t *bits, size_t *size) {
    *bits = 0;
    if (problem->layout) EVO_TRY(evo_bit_layout_check(problem->layout, bits));
    *size = *bits ? evo_bitstring_words(*bits) * sizeof(uint64_t)
                  : problem->dimensions * sizeof(double);
    return EVO_OK;
}

static evo_status prepare(void *values, const evo_problem *problem, size_t *capacity,
                          double *bytes) {
    evo_ga_settings *settings = values;
    evo_variation *variation = &settings->variation;
    size_t bits, genome_size;
    EVO_TRY(measure_genome(problem, &bits, &genome_size));
    if (bits && problem->layout->count != problem->dimensions)
        return refuse("the bit string has %zu fields, but the problem %zu dimensions",
                      problem->layout->count, problem->dimensions);
    if (bits && variation->crossover == EVO_SBX)
        return refuse("sbx crossover blends numbers, and cannot mix bit strings");
    if (elite_count(settings) >= (size_t)settings->population)
        return refuse("elites is %g, which leaves no room for children in a population of %d",
                      settings->elites, settings->population);
    if (isnan(variation->mutation_rate))
        variation->mutation_rate = bits ? 1 / (double)EVO_MAX(bits, 2) : 0.15;
    *capacity = (size_t)settings->population;
    *bytes = (double)*capacity * (double)genome_size * (bits ? 2 : 1);
    return EVO_OK;
}

static evo_status create(evo_search *search) {
    ga *self = (ga *)search;
    EVO_TRY(measure_genome(&search->problem, &self->bits, &self->genome_size));
    EVO_TRY(EVO_NEW(self->parents, search->count * self->genome_size));
    if (self->bits) EVO_TRY(EVO_NEW(self->strings, search->count * self->genome_size));
    EVO_TRY(EVO_NEW(self->spare, self->genome_size));
    EVO_TRY(EVO_NEW(self->fitness, search->count));
    EVO_TRY(EVO_NEW(self->wheel, search->count));
    return evo_ranking_reserve(&self->ranking, search->count);
}

static void destroy(evo_search *search) {
    ga *self = (ga *)search;
    free(self->parents);
    free(self->strings);
    free(self->spare);
    free(self->fitness);
    free(self->wheel);
    evo_ranking_free(&self->ranking);
}

static void *parent(const ga *self, size_t index) {
    return self->parents + index * self->genome_size;
}

static void *child(const ga *self, size_t index) {
    if (index == self->search.count) return self->spare;
    return (self->bits ? self->strings : (char *)self->search.points) + index * self->genome_size;
}

static void restart(evo_search *search, const double *starts, size_t count) {
    ga *self = (ga *)search;
    const evo_problem *problem = &search->problem;
    evo_random random = evo_stream(search->key, EVO_INITIALISING, 0, 0);
    for (size_t i = 0; i < search->count; i++) {
        self->fitness[i] = 0;
        if (!self->bits) {
            evo_search_initial_point(search, starts, count, i, parent(self, i));
        } else if (i < count) {
            evo_bitstring_encode(problem->layout, starts + i * problem->dimensions, self->bits,
                                 parent(self, i));
        } else {
            memset(parent(self, i), 0, self->genome_size);
            evo_bitstring_flip(parent(self, i), self->bits, 0.5, &random);
        }
    }
    self->ranking.order[0] = 0;
}

static void vary(const ga *self, const evo_variation *how, void *first, void *second,
                 evo_random *random) {
    const evo_problem *problem = &self->search.problem;
    if (!self->bits) {
        evo_vary(how, problem, first, second, random);
        return;
    }
    if (evo_chance(random, how->crossover_rate))
        evo_bitstring_cross(problem->layout, how->crossover, self->bits, first, second, random);
    evo_bitstring_flip(first, self->bits, how->mutation_rate, random);
    evo_bitstring_flip(second, self->bits, how->mutation_rate, random);
}

static void breed(ga *self) {
    const evo_ga_settings *settings = self->search.settings;
    evo_random random = evo_search_random(&self->search);
    size_t elites = elite_count(settings);
    for (size_t i = 0; i < elites; i++)
        memcpy(child(self, i), parent(self, self->ranking.order[i]), self->genome_size);
    for (size_t i = elites; i < self->search.count; i += 2) {
        for (size_t sibling = i; sibling < i + 2; sibling++) {
            size_t chosen = evo_select(&settings->selection, &self->ranking, self->wheel, &random);
            memcpy(child(self, sibling), parent(self, chosen), self->genome_size);
        }
        vary(self, &settings->variation, child(self, i), child(self, i + 1), &random);
    }
}

static void ask(evo_search *search) {
    ga *self = (ga *)search;
    if (search->generation == 0)
        memcpy(child(self, 0), self->parents, search->count * self->genome_size);
    else
        breed(self);
    for (size_t i = 0; self->bits && i < search->count; i++)
        evo_bitstring_decode(search->problem.layout, child(self, i),
                             search->points + i * search->problem.dimensions);
}

static void rank_parents(ga *self) {
    const evo_ga_settings *settings = self->search.settings;
    evo_rank(&self->ranking, self->fitness, self->search.count);
    if (settings->selection.selection == EVO_ROULETTE)
        evo_roulette_wheel(&self->ranking, self->fitness, self->wheel);
}

static void tell(evo_search *search, const double *fitness) {
    ga *self = (ga *)search;
    void *children = child(self, 0), *vacant = self->parents;
    self->parents = children;
    if (self->bits)
        self->strings = vacant;
    else
        search->points = vacant;
    for (size_t i = 0; i < search->count; i++) self->fitness[i] = evo_comparable(fitness[i]);
    rank_parents(self);
}

static void recommend(const evo_search *search, double *point) {
    const ga *self = (const ga *)search;
    const void *best = parent(self, self->ranking.order[0]);
    if (self->bits)
        evo_bitstring_decode(search->problem.layout, best, point);
    else
        memcpy(point, best, self->genome_size);
}

static evo_status serialise(evo_search *search, evo_serialiser *serialiser) {
    ga *self = (ga *)search;
    size_t count = search->count, words = evo_bitstring_words(self->bits);
    EVO_TRY(self->bits
                ? evo_serialise_array(serialiser, "genomes", EVO_U64, count, words, self->parents)
                : evo_serialise_reals(serialiser, "genomes", count, search->problem.dimensions,
                                      parent(self, 0)));
    EVO_TRY(evo_serialise_array(serialiser, "fitness", EVO_F64, count, 1, self->fitness));
    if (serialiser->loading) rank_parents(self);
    return EVO_OK;
}

const evo_optimiser evo_optimiser_ga = {
    .name = "ga",
    .settings = EVO_GA_SETTINGS,
    .settings_size = sizeof(evo_ga_settings),
    .size = sizeof(ga),
    .has_population = true,
    EVO_OPTIMISER_FUNCTIONS,
};
