#include "common/search/nsga2.h"

static const evo_setting VARIATION[] = {
    EVO_VARIATION_ROWS(EVO_SBX, EVO_POLYNOMIAL, "null is 0.15, or with bounds one gene in a child"),
    {0},
};

const evo_setting EVO_NSGA2_SETTINGS[] = {
    EVO_INT(
        evo_nsga2_settings, population, 100, 4, EVO_MAX_NSGA2_POPULATION,
        "candidates in a generation; on a game with chance, half are survivors that play again"),
    EVO_INCLUDE(evo_nsga2_settings, variation, VARIATION),
    {0},
};

typedef struct nsga2 {
    evo_search search;
    evo_survival survival;
    double *genomes; /* the survivors; before the first generation, the initial points */
    double *spare;   /* as large */
} nsga2;

static evo_status prepare(void *values, const evo_problem *problem, size_t *capacity,
                          double *bytes) {
    evo_nsga2_settings *settings = values;
    if (isnan(settings->variation.mutation_rate))
        settings->variation.mutation_rate =
            problem->low ? 1 / (double)EVO_MAX(problem->dimensions, 2) : 0.15;
    *capacity = (size_t)settings->population;
    *bytes = 2 * (double)*capacity * (double)problem->dimensions * sizeof(double);
    return EVO_OK;
}

static evo_status create(evo_search *search) {
    nsga2 *self = (nsga2 *)search;
    const evo_problem *problem = &search->problem;
    EVO_TRY(EVO_NEW(self->genomes, search->count * problem->dimensions));
    EVO_TRY(EVO_NEW(self->spare, search->count * problem->dimensions));
    return evo_survival_create(&self->survival, search->count, (size_t)problem->objectives,
                               problem->noisy);
}

static void destroy(evo_search *search) {
    nsga2 *self = (nsga2 *)search;
    free(self->genomes);
    free(self->spare);
    evo_survival_free(&self->survival);
}

static void restart(evo_search *search, const double *starts, size_t count) {
    nsga2 *self = (nsga2 *)search;
    evo_survival_reset(&self->survival);
    for (size_t i = 0; i < search->count; i++)
        evo_search_initial_point(search, starts, count, i,
                                 self->genomes + i * search->problem.dimensions);
}

static void ask(evo_search *search) {
    nsga2 *self = (nsga2 *)search;
    const evo_nsga2_settings *settings = search->settings;
    size_t n = search->problem.dimensions;
    size_t copies =
        self->survival.count ? evo_survival_reevaluations(&self->survival) : search->count;
    memcpy(search->points, self->genomes, copies * n * sizeof(double));
    evo_random random = evo_search_random(search);
    for (size_t i = copies; i < search->count; i += 2) {
        double *first = search->points + i * n;
        double *siblings[] = {first, i + 1 < search->count ? first + n : self->spare};
        for (int sibling = 0; sibling < 2; sibling++) {
            size_t parent = evo_survival_parent(&self->survival, &random);
            memcpy(siblings[sibling], self->genomes + parent * n, n * sizeof(double));
        }
        evo_vary(&settings->variation, &search->problem, siblings[0], siblings[1], &random);
    }
}

static void tell(evo_search *search, const double *results) {
    nsga2 *self = (nsga2 *)search;
    evo_survival *survival = &self->survival;
    size_t n = search->problem.dimensions, old_survivors = survival->count;
    const double *children = search->points + evo_survival_reevaluations(survival) * n;
    evo_survival_update(survival, results);
    double *kept = self->spare;
    for (size_t i = 0; i < survival->count; i++) {
        size_t origin = survival->origins[i];
        memcpy(kept + i * n,
               origin < old_survivors ? self->genomes + origin * n
                                      : children + (origin - old_survivors) * n,
               n * sizeof(double));
    }
    self->spare = self->genomes;
    self->genomes = kept;
}

evo_survival *evo_nsga2_survival(evo_search *search) { return &((nsga2 *)search)->survival; }

const double *evo_nsga2_point(const evo_search *search, size_t survivor) {
    return ((const nsga2 *)search)->genomes + survivor * search->problem.dimensions;
}

static void recommend(const evo_search *search, double *point) {
    const uint32_t *members;
    size_t size = evo_survival_front(evo_nsga2_survival((evo_search *)search), &members);
    memcpy(point, evo_nsga2_point(search, size ? members[0] : 0),
           search->problem.dimensions * sizeof *point);
}

static evo_status serialise(evo_search *search, evo_serialiser *serialiser) {
    nsga2 *self = (nsga2 *)search;
    EVO_TRY(evo_survival_serialise(&self->survival, serialiser));
    size_t count = self->survival.count ? self->survival.count : search->count;
    return evo_serialise_reals(serialiser, "genomes", count, search->problem.dimensions,
                               self->genomes);
}

const evo_optimiser evo_optimiser_nsga2 = {
    .name = "nsga2",
    .settings = EVO_NSGA2_SETTINGS,
    .settings_size = sizeof(evo_nsga2_settings),
    .size = sizeof(nsga2),
    .multi_objective = true,
    .has_population = true,
    EVO_OPTIMISER_FUNCTIONS,
};
