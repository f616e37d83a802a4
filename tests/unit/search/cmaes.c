#include "common/search/cmaes.h"

#include "common/search/covariance.h"
#include "search/fixture.h"
#include "search/problems.h"

static const double ONES[20] = {1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1};

static evo_search *cmaes_in(size_t dimensions, const char *settings) {
    return started_search(&evo_optimiser_cmaes, settings, (evo_problem){.dimensions = dimensions},
                          ONES);
}

/* `bench/run.sh quality` measures pycma's. */
Test(cmaes, needs_at_most_a_tenth_more_evaluations_than_pycma) {
    static const struct {
        test_function *function;
        size_t dimensions;
        double pycma;
    } CASES[] = {{sphere, 10, 1320}, {ellipsoid, 10, 3990},  {rosenbrock, 10, 5000},
                 {sphere, 20, 2496}, {ellipsoid, 20, 12684}, {rosenbrock, 20, 16248}};
    for (size_t i = 0; i < EVO_COUNT(CASES); i++) {
        EVO_AUTO(owned_search) search = cmaes_in(CASES[i].dimensions, "{}");
        double needed = median_evaluations(search, CASES[i].function, 31);
        cr_expect_leq(needed, 1.1 * CASES[i].pycma, "case %zu needed %g", i, needed);
    }
}

Test(cmaes, the_separable_form_learns_scales_sooner_and_the_passive_one_later) {
    EVO_AUTO(owned_search) separable = cmaes_in(20, "{\"covariance\": \"separable\"}");
    EVO_AUTO(owned_search) passive = cmaes_in(10, "{\"active\": false}");
    cr_expect_lt(median_evaluations(separable, ellipsoid, 5), 12684 / 2.0);
    cr_expect_float_eq(median_evaluations(passive, ellipsoid, 5), 5500, 700);
}

static double rastrigin(const double *x, size_t n) {
    double sum = 0;
    for (size_t i = 0; i < n; i++) sum += x[i] * x[i] + 10 * (1 - cos(2 * EVO_PI * x[i]));
    return sum;
}

Test(cmaes, restarts_with_larger_populations_leave_local_optima) {
    EVO_AUTO(owned_search) once = cmaes_in(6, "{\"sigma\": 2, \"restarts\": false}");
    EVO_AUTO(owned_search) often = cmaes_in(6, "{\"sigma\": 2}");
    cr_assert(isinf(evaluations_to_reach(once, rastrigin, 1e-8, 100000)));
    cr_assert(isfinite(evaluations_to_reach(often, rastrigin, 1e-8, 100000)));
    cr_assert_gt(often->count, once->count);
}

static double needle(const double *x, size_t n) { return fabs(x[0] - x[n - 1]); }
static double slope(const double *x, size_t n) { return x[0] + x[n - 1]; }
static double plain(const double *x, size_t n) { return 0 * slope(x, n); }

Test(cmaes, stays_finite_on_flat_singular_and_endless_problems) {
    static const char *const SETTINGS[] = {"{}", "{\"restarts\": false, \"population\": 200}",
                                           "{\"covariance\": \"separable\", \"population\": 4}"};
    test_function *const functions[] = {plain, needle, slope};
    for (size_t n = 0; n < EVO_COUNT(SETTINGS) * EVO_COUNT(functions); n++) {
        EVO_AUTO(owned_search) search = cmaes_in(3, SETTINGS[n / EVO_COUNT(functions)]);
        bool finite = true;
        for (int generation = 0; generation < 1500; generation++) {
            descend(search, functions[n % EVO_COUNT(functions)]);
            finite &= isfinite(sphere(search->points, 3)) && evo_cmaes_width(search) > 0;
        }
        cr_assert(finite, "case %zu", n);
    }
}

/* As with a network whose outputs have saturated, only the direction counts. */
static double bearing(const double *x, size_t n) { return -x[0] / sqrt(sphere(x, n)); }

Test(cmaes, a_problem_without_a_scale_widens_it_only_as_far_as_allowed) {
    static const struct {
        double widest, least, most;
    } CASES[] = {{0, 10, INFINITY}, {1, 0.99, 1.001}, {0.1, 0.49, 0.501}};
    for (size_t i = 0; i < EVO_COUNT(CASES); i++) {
        evo_problem problem = {.dimensions = 20, .widest = CASES[i].widest};
        EVO_AUTO(owned_search) search =
            started_search(&evo_optimiser_cmaes, "{\"population\": 256}", problem, ONES);
        double widest = 0;
        for (int generation = 0; generation < 30; generation++) {
            descend(search, bearing);
            widest = fmax(widest, evo_cmaes_width(search));
        }
        cr_expect(widest >= CASES[i].least && widest <= CASES[i].most, "case %zu: %g", i, widest);
    }
}

Test(cmaes, the_factor_squares_to_the_matrix_that_plain_sums_give) {
    enum { N = 21, STRIDE = 24, STEPS = 300 /* which are learned in parts */ };
    static double steps[STEPS][STRIDE], weights[STEPS];
    double error = 0;
    evo_random random = {1};
    for (int k = 0; k < STEPS; k++) {
        weights[k] = k == 0 ? -0.005 : evo_uniform(&random);
        evo_normals(&random, steps[k], N);
    }
    EVO_AUTO(evo_covariance) covariance = {0};
    assert_ok(evo_covariance_create(&covariance, N, STEPS, false));
    evo_covariance_reset(&covariance);
    evo_covariance_update(&covariance, 0.5, steps[0], weights, STEPS);
    cr_assert(evo_covariance_factor(&covariance));
    for (int i = 0; i < N; i++) {
        for (int j = 0; j < N; j++) {
            double difference = 0;
            for (int k = 0; k < STEPS; k++) difference += weights[k] * steps[k][i] * steps[k][j];
            difference += i == j ? 0.5 : 0;
            if (i <= j) cr_assert_eq(covariance.matrix[i * STRIDE + j], difference);
            for (int k = 0; k <= EVO_MIN(i, j); k++)
                difference -= covariance.factor[k * STRIDE + i] * covariance.factor[k * STRIDE + j];
            error = fmax(error, fabs(difference));
        }
    }
    cr_assert_lt(error, 1e-12);
}
