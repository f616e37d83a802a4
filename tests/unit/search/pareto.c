#include "common/isa.h"
#include "common/search/hypervolume.h"
#include "search/fixture.h"
#include "search/problems.h"
#include "search/zdt.h"

enum { MOST = 150, WIDEST = 5 };

static bool dominates(const double *a, const double *b, size_t objectives) {
    if (!evo_all_finite(a, objectives) || !evo_all_finite(b, objectives))
        return evo_all_finite(a, objectives);
    size_t better = 0, worse = 0;
    for (size_t k = 0; k < objectives; k++) {
        better += a[k] > b[k];
        worse += a[k] < b[k];
    }
    return better && !worse;
}

/* By the definition, each point is one front behind the deepest that dominates it. */
static void assert_sorted(const evo_pareto *pareto, const double *values, size_t count) {
    size_t objectives = pareto->objectives, wrong = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t front = 0;
        for (size_t j = 0; j < count; j++)
            if (dominates(values + j * objectives, values + i * objectives, objectives))
                front = EVO_MAX(front, pareto->front[j] + 1);
        wrong += pareto->front[i] != front;
    }
    for (size_t place = 1; place < count; place++) {
        uint32_t a = pareto->order[place - 1], b = pareto->order[place];
        wrong += pareto->front[a] == pareto->front[b]
                     ? !(pareto->crowding[a] >= pareto->crowding[b])
                     : pareto->front[a] > pareto->front[b];
    }
    cr_assert_eq(wrong, 0, "of %zu points of %zu objectives", count, objectives);
}

Test(pareto, fronts_are_those_of_the_definition_with_ties_and_failures) {
    evo_random random = {1};
    double values[MOST * WIDEST] = {0};
    for (int isa = 0; evo_isa_available(isa); isa++) {
        assert_ok(evo_isa_force(evo_isa_available(isa)->name));
        for (size_t objectives = 2; objectives <= WIDEST; objectives++) {
            EVO_AUTO(evo_pareto) pareto = {0};
            assert_ok(evo_pareto_create(&pareto, MOST, objectives));
            for (int trial = 0; trial < 30; trial++) {
                size_t count = trial < 3 ? (size_t)trial : 1 + evo_below(&random, MOST);
                for (size_t i = 0; i < count * objectives; i++) {
                    values[i] = evo_below(&random, 1 + (uint32_t)(trial * trial) / 8);
                    if (evo_chance(&random, 0.01)) values[i] = i % 2 ? NAN : INFINITY;
                }
                evo_pareto_sort(&pareto, values, count);
                assert_sorted(&pareto, values, count);
            }
        }
    }
}

Test(pareto, crowding_puts_the_ends_first_then_the_least_crowded_and_repeats_last) {
    const double values[] = {1, 90, 10, 0, 2, 50, 0, 100, 6, 40, 2, 50, 1, 1};
    EVO_AUTO(evo_pareto) pareto = {0};
    assert_ok(evo_pareto_create(&pareto, 7, 2));
    evo_pareto_sort(&pareto, values, 7);
    const uint32_t order[] = {1, 3, 4, 2, 0, 5, 6};
    cr_assert_arr_eq(pareto.order, order, sizeof order);
    cr_assert_float_eq(pareto.crowding[0], 0.2 + 0.5, 1e-12);
    cr_assert_float_eq(pareto.crowding[2], 0.5 + 0.5, 1e-12);
    cr_assert_float_eq(pareto.crowding[4], 0.8 + 0.5, 1e-12);
}

enum { SIDE = 6 };

/* Those of the grid's unit cells that lie below some point. */
static double cells_below(const double *points, size_t count, size_t objectives) {
    double cells = 0;
    for (int cell = 0; cell < pow(SIDE, (double)objectives); cell++) {
        bool covered = false;
        for (size_t i = 0; i < count && !covered; i++) {
            covered = true;
            for (size_t k = 0, rest = (size_t)cell; k < objectives; k++, rest /= SIDE)
                covered &= points[i * objectives + k] > (double)(rest % SIDE + 1);
        }
        cells += covered;
    }
    return cells;
}

Test(pareto, the_hypervolume_is_the_count_of_dominated_cells) {
    evo_random random = {2};
    for (int trial = 0; trial < 300; trial++) {
        size_t objectives = 2 + (size_t)trial % 3, count = evo_below(&random, 20);
        double points[20 * 4], volume;
        for (size_t i = 0; i < count * objectives; i++) points[i] = evo_below(&random, SIDE + 2);
        assert_ok(evo_hypervolume(points, count, objectives, (double[]){1, 1, 1, 1}, &volume));
        cr_assert_eq(volume, cells_below(points, count, objectives));
    }
}

/* `bench/run.sh quality` measures pymoo's. */
Test(nsga2, comes_within_a_twentieth_of_pymoos_distance_on_zdt) {
    static const double PYMOO[] = {0.0047, 0.0050, 0.0054};
    EVO_AUTO(owned_search) search = started_search(&evo_optimiser_nsga2, "{}", zdt_problem(), NULL);
    for (int problem = 1; problem <= 3; problem++) {
        double distances[7];
        for (size_t seed = 0; seed < EVO_COUNT(distances); seed++) {
            zdt_solve(search, problem, seed + 1);
            distances[seed] = zdt_igd(search, problem);
        }
        double distance = median(distances, EVO_COUNT(distances));
        cr_expect_leq(distance, 1.05 * PYMOO[problem - 1], "ZDT%d: %g", problem, distance);
    }
}

/* The objectives are x and -x, both less y^2 and plus noise. Returns how far the front's results
 * overstate the truth. */
static double optimism(bool noisy) {
    const double low[] = {-5, -5}, high[] = {5, 5};
    evo_problem problem = {
        .dimensions = 2, .objectives = 2, .low = low, .high = high, .noisy = noisy};
    EVO_AUTO(owned_search) search = started_search(&evo_optimiser_nsga2, "{}", problem, NULL);
    evo_random random = {3};
    for (int generation = 0; generation < 200; generation++) {
        const double *points;
        double results[2 * 100];
        size_t count = evo_search_ask(search, &points);
        for (size_t i = 0; i < 2 * count; i++) {
            double x = points[i / 2 * 2], y = points[i / 2 * 2 + 1];
            results[i] = (i % 2 ? -x : x) - y * y + evo_normal(&random);
        }
        evo_search_tell(search, results);
    }
    evo_survival *survival = evo_nsga2_survival(search);
    const uint32_t *members;
    size_t count = evo_survival_front(survival, &members);
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        const double *means = survival->means + 2 * members[i],
                     y = evo_nsga2_point(search, members[i])[1];
        sum += (means[0] + means[1]) / 2 + y * y;
    }
    cr_assert_geq(count, 10);
    return sum / (double)count;
}

Test(nsga2, under_noise_lucky_results_do_not_hold_the_front) {
    cr_expect_gt(optimism(false), 1.5);
    cr_expect_lt(optimism(true), 0.4);
}
