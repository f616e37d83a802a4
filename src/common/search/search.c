#include "common/search/optimiser.h"

#include <unistd.h>

#define refuse(...) evo_fail(EVO_BAD_INPUT, __VA_ARGS__)

evo_status evo_search_check_bounds(size_t dimension, double low, double high) {
    if (low <= high && (low == -INFINITY || fabs(low) <= EVO_FAR) &&
        (high == INFINITY || fabs(high) <= EVO_FAR))
        return EVO_OK;
    return refuse("dimension %zu has the bounds %g and %g, which must be in order, and within ±%g "
                  "unless that side is open",
                  dimension, low, high, EVO_FAR);
}

static evo_status check_problem(const evo_optimiser *optimiser, const evo_problem *problem) {
    if (problem->dimensions < 1 || problem->dimensions > EVO_MAX_DIMENSIONS)
        return refuse("the problem has %zu dimensions; allowed are 1 to %d", problem->dimensions,
                      EVO_MAX_DIMENSIONS);
    if (optimiser->multi_objective &&
        (problem->objectives < 2 || problem->objectives > EVO_MAX_SEARCH_OBJECTIVES))
        return refuse("%s needs 2 to %d objectives, but there are %d", optimiser->name,
                      EVO_MAX_SEARCH_OBJECTIVES, problem->objectives);
    if (!optimiser->multi_objective && problem->objectives > 1)
        return refuse("%s takes one objective; nsga2 takes several", optimiser->name);
    if (problem->layout && optimiser != &evo_optimiser_ga)
        return refuse("%s cannot search bit strings; ga can", optimiser->name);
    if (!problem->low != !problem->high) return refuse("the problem needs both bounds, or neither");
    for (size_t i = 0; problem->low && i < problem->dimensions; i++)
        EVO_TRY(evo_search_check_bounds(i, problem->low[i], problem->high[i]));
    for (size_t i = 0; problem->spread && i < problem->dimensions; i++)
        if (!(problem->spread[i] >= 0 && problem->spread[i] <= EVO_FAR))
            return refuse("dimension %zu has the spread %g, which must be from 0 to %g", i,
                          problem->spread[i], EVO_FAR);
    return EVO_OK;
}

static evo_status prepare(const evo_optimiser *optimiser, void *settings,
                          const evo_problem *problem, size_t *capacity) {
    double bytes;
    EVO_TRY(check_problem(optimiser, problem));
    EVO_TRY(optimiser->prepare(settings, problem, capacity, &bytes));
    /* Whoever evaluates the points and saves the state holds a copy of each. */
    bytes = 2 * (bytes + (double)*capacity * (double)problem->dimensions * sizeof(double));
    double memory = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    if (bytes > memory)
        return refuse("%s with a population of %zu in %zu dimensions needs %.1f GB, but this "
                      "machine has %.1f GB",
                      optimiser->name, *capacity, problem->dimensions, bytes / 1e9, memory / 1e9);
    return EVO_OK;
}

evo_status evo_search_prepare(const evo_optimiser *optimiser, void *settings,
                              const evo_problem *problem) {
    size_t capacity;
    return prepare(optimiser, settings, problem, &capacity);
}

static evo_status set_up(evo_search *search, const void *settings) {
    const evo_optimiser *optimiser = search->optimiser;
    EVO_TRY(evo_allocate(&search->settings, 1, optimiser->settings_size));
    if (settings)
        memcpy(search->settings, settings, optimiser->settings_size);
    else
        evo_settings_default(optimiser->settings, search->settings);
    EVO_TRY(prepare(optimiser, search->settings, &search->problem, &search->capacity));
    search->count = search->capacity;
    EVO_TRY(EVO_NEW(search->points, search->capacity * search->problem.dimensions));
    return optimiser->create(search);
}

evo_status evo_search_create(const evo_optimiser *optimiser, const void *settings,
                             const evo_problem *problem, evo_search **search) {
    EVO_TRY(evo_allocate(search, 1, optimiser->size));
    **search = (evo_search){.optimiser = optimiser, .problem = *problem};
    evo_status status = set_up(*search, settings);
    if (status != EVO_OK) {
        evo_search_destroy(*search);
        *search = NULL;
    }
    return status;
}

void evo_search_destroy(evo_search *search) {
    if (!search) return;
    search->optimiser->destroy(search);
    free(search->points);
    free(search->settings);
    free(search);
}

void evo_search_restart(evo_search *search, uint64_t key, const double *starts, size_t count) {
    search->key = key;
    search->generation = 0;
    search->asked = false;
    search->optimiser->restart(search, count ? starts : NULL, starts ? count : 0);
}

size_t evo_search_ask(evo_search *search, const double **points) {
    if (!search->asked) search->optimiser->ask(search);
    search->asked = true;
    *points = search->points;
    return search->count;
}

void evo_search_tell(evo_search *search, const double *fitness) {
    if (!search->asked) search->optimiser->ask(search); /* it was saved and loaded since the ask */
    search->optimiser->tell(search, fitness);
    search->generation++;
    search->asked = false;
}

void evo_search_recommend(const evo_search *search, double *point) {
    search->optimiser->recommend(search, point);
}

static evo_status serialise(evo_search *search, evo_serialiser *serialiser) {
    EVO_TRY(evo_serialise_array(serialiser, "key", EVO_U64, 1, 1, &search->key));
    EVO_TRY(evo_serialise_array(serialiser, "generation", EVO_U64, 1, 1, &search->generation));
    return search->optimiser->serialise(search, serialiser);
}

evo_status evo_search_save(const evo_search *search, const char *prefix, evo_state *state) {
    return serialise((evo_search *)search, &(evo_serialiser){.prefix = prefix, .saving = state});
}

evo_status evo_search_load(evo_search *search, const char *prefix, const evo_state *state) {
    search->asked = false;
    return serialise(search, &(evo_serialiser){.prefix = prefix, .loading = state});
}

static double centre_of(const evo_problem *problem, const double *start, size_t gene) {
    if (start && !isnan(start[gene])) return evo_confine(problem, gene, start[gene]);
    if (!problem->low) return 0;
    double low = problem->low[gene], high = problem->high[gene];
    return isfinite(high - low) ? (low + high) / 2 : evo_clamp(0, low + 1, high - 1);
}

void evo_search_centre(const evo_problem *problem, const double *start, double *centre) {
    for (size_t i = 0; i < problem->dimensions; i++) centre[i] = centre_of(problem, start, i);
}

void evo_search_initial_point(const evo_search *search, const double *starts, size_t count,
                              size_t index, double *genes) {
    const evo_problem *problem = &search->problem;
    evo_random random = evo_stream(search->key, EVO_INITIALISING, 0, index);
    if (index < count) {
        evo_search_centre(problem, starts + index * problem->dimensions, genes);
    } else if (problem->low && !problem->spread) {
        for (size_t i = 0; i < problem->dimensions; i++) {
            double range = evo_range_of(problem, i);
            genes[i] =
                isfinite(range)
                    ? problem->low[i] + evo_uniform(&random) * range
                    : evo_confine(problem, i, centre_of(problem, starts, i) + evo_normal(&random));
        }
    } else {
        evo_normals(&random, genes, problem->dimensions);
        for (size_t i = 0; i < problem->dimensions; i++) {
            double offset = genes[i] * (problem->spread ? problem->spread[i] : 1);
            genes[i] = evo_confine(problem, i, centre_of(problem, starts, i) + offset);
        }
    }
}
