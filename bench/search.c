/* The optimisers on the literature's problems.
 *
 *   bench_search evaluations FUNCTION SIZE SEEDS   CMA-ES's median to reach 1e-8
 *   bench_search distance ZDT SEEDS                NSGA-II's median distance from the true front
 *   bench_search zdt ZDT RUNS                      times runs of NSGA-II
 *   bench_search sort POINTS OBJECTIVES            times sorting and crowding */
#include "../tests/unit/search/problems.h"
#include "../tests/unit/search/zdt.h"
#include "bench.h"
#include "common/settings.h"

enum { MOST_SIZE = 128, MOST_SEEDS = 101, SORTS = 10 };

static evo_status count_evaluations(const char *name, size_t dimensions, int seeds) {
    static test_function *const FUNCTIONS[] = {sphere, ellipsoid, rosenbrock};
    static const char *const NAMES[] = {"sphere", "ellipsoid", "rosenbrock", NULL};
    int function;
    EVO_TRY(evo_choose_name(name, NAMES, "function", &function));
    if (dimensions > MOST_SIZE) return evo_fail(EVO_BAD_INPUT, "SIZE is at most %d", MOST_SIZE);
    evo_search *search;
    evo_problem problem = {.dimensions = dimensions};
    EVO_TRY(evo_search_create(&evo_optimiser_cmaes, NULL, &problem, &search));
    printf("%.0f\n", median_evaluations(search, FUNCTIONS[function], seeds));
    evo_search_destroy(search);
    return EVO_OK;
}

static evo_status solve_zdt(int number, int seeds, bool timed) {
    evo_search *search;
    evo_problem problem = zdt_problem();
    EVO_TRY(evo_search_create(&evo_optimiser_nsga2, NULL, &problem, &search));
    double distances[MOST_SEEDS], began = cpu_seconds();
    for (int seed = 0; seed < seeds; seed++) {
        zdt_solve(search, number, (uint64_t)seed + 1);
        if (!timed) distances[seed] = zdt_igd(search, number);
    }
    evo_search_destroy(search);
    if (timed) return print_sample(seeds, cpu_seconds() - began);
    printf("%.9f\n", median(distances, seeds));
    return EVO_OK;
}

static evo_status time_sorts(size_t count, size_t objectives) {
    EVO_AUTO(evo_pareto) pareto = {0};
    EVO_AUTO_FREE double *values = NULL;
    EVO_TRY(evo_pareto_create(&pareto, count, objectives));
    EVO_TRY(EVO_NEW(values, SORTS * count * objectives));
    evo_random random = {1};
    for (size_t i = 0; i < SORTS * count * objectives; i++) values[i] = evo_uniform(&random);
    double began = cpu_seconds();
    for (size_t n = 0; n < SORTS; n++)
        evo_pareto_sort(&pareto, values + n * count * objectives, count);
    return print_sample(SORTS, cpu_seconds() - began);
}

static evo_status measure(int count, char **words) {
    int last = count >= 3 ? whole(words[count - 1]) : 0;
    const char *part = last >= 1 && last <= MOST_SEEDS ? words[0] : "";
    if (strcmp(part, "evaluations") == 0) return count_evaluations(words[1], whole(words[2]), last);
    if (strcmp(part, "distance") == 0) return solve_zdt(whole(words[1]), last, false);
    if (strcmp(part, "zdt") == 0) return solve_zdt(whole(words[1]), last, true);
    if (strcmp(part, "sort") == 0) return time_sorts(whole(words[1]), last);
    return evo_fail(EVO_BAD_INPUT, "usage: evaluations|distance|zdt|sort ...; see search.c");
}

int main(int argc, char **argv) { return bench_main(argc, argv, measure); }
