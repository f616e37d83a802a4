/* The optimisers on the literature's problems. search_peers.py prints the same for their peers. */
#include "../tests/unit/search/problems.h"
#include "../tests/unit/search/zdt.h"
#include "common/clock.h"
#include "common/isa.h"

#include <stdio.h>

enum { SEEDS = 31 };

/* With the sphere's own time, over the generations before it has converged. */
static double microseconds_a_generation(evo_search *search, int generations) {
    double times[5];
    for (size_t run = 0; run < EVO_COUNT(times); run++) {
        evo_search_restart(search, run, NULL, 0);
        double start = evo_seconds();
        for (int i = 0; i < generations; i++) descend(search, sphere);
        times[run] = (evo_seconds() - start) * 1e6 / generations;
    }
    return median(times, EVO_COUNT(times));
}

static evo_status bench_speed(const evo_optimiser *optimiser, size_t dimensions) {
    evo_search *search;
    EVO_TRY(evo_search_create(optimiser, NULL, &(evo_problem){.dimensions = dimensions}, &search));
    double time = microseconds_a_generation(search, dimensions > 1000 ? 10 : 100);
    printf("%-5s %5zu-D, population %3zu: %8.2f us a generation\n", optimiser->name, dimensions,
           search->count, time);
    evo_search_destroy(search);
    return EVO_OK;
}

static evo_status bench_evaluations(size_t dimensions) {
    evo_search *search;
    evo_problem problem = {.dimensions = dimensions};
    EVO_TRY(evo_search_create(&evo_optimiser_cmaes, NULL, &problem, &search));
    printf("cmaes %zu-D, median evaluations: sphere %.0f, ellipsoid %.0f, Rosenbrock %.0f\n",
           dimensions, median_evaluations(search, sphere, SEEDS),
           median_evaluations(search, ellipsoid, SEEDS),
           median_evaluations(search, rosenbrock, SEEDS));
    evo_search_destroy(search);
    return EVO_OK;
}

static evo_status bench_zdt(int number) {
    evo_search *search;
    evo_problem problem = zdt_problem();
    EVO_TRY(evo_search_create(&evo_optimiser_nsga2, NULL, &problem, &search));
    double distances[SEEDS], times[SEEDS];
    for (int seed = 0; seed < SEEDS; seed++) {
        double start = evo_seconds();
        zdt_solve(search, number, (uint64_t)seed + 1);
        times[seed] = (evo_seconds() - start) * 1e3;
        distances[seed] = zdt_igd(search, number);
    }
    printf("nsga2 ZDT%d: median IGD %.5f in %.1f ms\n", number, median(distances, SEEDS),
           median(times, SEEDS));
    evo_search_destroy(search);
    return EVO_OK;
}

static evo_status bench_sort(size_t count, size_t objectives) {
    EVO_AUTO(evo_pareto) pareto = {0};
    EVO_AUTO_FREE double *values = NULL;
    EVO_TRY(evo_pareto_create(&pareto, count, objectives));
    EVO_TRY(EVO_NEW(values, count * objectives));
    evo_random random = {1};
    double times[5];
    for (size_t run = 0; run < EVO_COUNT(times); run++) {
        for (size_t i = 0; i < count * objectives; i++) values[i] = evo_uniform(&random);
        double start = evo_seconds();
        evo_pareto_sort(&pareto, values, count);
        times[run] = (evo_seconds() - start) * 1e3;
    }
    printf("sorting and crowding %zu points of %zu objectives: %.1f ms\n", count, objectives,
           median(times, EVO_COUNT(times)));
    return EVO_OK;
}

static evo_status bench(const char *isa) {
    if (isa) EVO_TRY(evo_isa_force(isa));
    EVO_TRY(bench_evaluations(10));
    EVO_TRY(bench_evaluations(20));
    const evo_optimiser *optimisers[] = {&evo_optimiser_cmaes, &evo_optimiser_ga,
                                         &evo_optimiser_es};
    const size_t sizes[] = {10, 20, 100, 1000, 10000};
    for (size_t i = 0; i < EVO_COUNT(optimisers); i++)
        for (size_t j = 0; j < EVO_COUNT(sizes); j++) EVO_TRY(bench_speed(optimisers[i], sizes[j]));
    for (int number = 1; number <= 3; number++) EVO_TRY(bench_zdt(number));
    for (size_t objectives = 2; objectives <= 4; objectives++)
        EVO_TRY(bench_sort(10000, objectives));
    return EVO_OK;
}

/* The one optional argument is an instruction set. */
int main(int count, char **arguments) {
    evo_status status = bench(count > 1 ? arguments[1] : NULL);
    if (status != EVO_OK) fprintf(stderr, "%s\n", evo_last_error());
    return status != EVO_OK;
}
