/* What every optimiser promises. */
#include "common/isa.h"
#include "search/fixture.h"

#include <math.h>

enum { N = 11, MOST = 256 };

static const struct example {
    const evo_optimiser *optimiser;
    const char *settings;
    bool noisy;
} EXAMPLES[] = {
    {&evo_optimiser_ga, "{\"population\": 41, \"mutation_size\": 0.02}", false},
    {&evo_optimiser_ga,
     "{\"selection\": \"roulette\", \"crossover\": \"sbx\", \"mutation\": \"polynomial\"}", false},
    {&evo_optimiser_cmaes, "{}", false},
    {&evo_optimiser_cmaes, "{\"bipop\": true}", false},
    {&evo_optimiser_cmaes, "{\"covariance\": \"separable\"}", true},
    {&evo_optimiser_es, "{\"population\": 30, \"half_life\": 100}", false},
    {&evo_optimiser_nsga2, "{\"population\": 61}", false},
    {&evo_optimiser_nsga2, "{\"population\": 122}", true},
};
#define EACH_EXAMPLE(name)                                                                         \
    for (const struct example *(name) = EXAMPLES; (name) < EXAMPLES + EVO_COUNT(EXAMPLES); (name)++)

/* The optimum, all ones, is cut off in the first dimension; the second has no room at all. */
static const double LOW[N] = {-1, 1, -2, -2, -2, -2, -2, -2, -2, -2, -2};
static const double HIGH[N] = {0.5, 1, 2, 2, 2, 2, 2, 2, 2, 2, 2};

static evo_search *start(const struct example *example, const double *from) {
    evo_problem problem = {.dimensions = N,
                           .objectives = example->optimiser->multi_objective ? 3 : 1,
                           .low = LOW,
                           .high = HIGH,
                           .noisy = example->noisy};
    return started_search(example->optimiser, example->settings, problem, from);
}

static double distance(const double *x) {
    double sum = 0;
    for (int i = 0; i < N; i++) sum += (x[i] - 1) * (x[i] - 1);
    return sum;
}

/* Every seventh point fails. Returns a hash of all that were asked for. */
static uint64_t run(evo_search *search, int generations) {
    uint64_t hash = 0;
    size_t outside = 0, objectives = (size_t)search->problem.objectives;
    for (int generation = 0; generation < generations; generation++) {
        const double *points;
        double fitness[3 * MOST];
        size_t count = evo_search_ask(search, &points);
        for (size_t i = 0; i < count * N; i++)
            outside += !(points[i] >= LOW[i % N] && points[i] <= HIGH[i % N]);
        for (size_t i = 0; i < count * objectives; i++) {
            const double *x = points + i / objectives * N;
            fitness[i] = i / objectives % 7 == 6 ? NAN : 0.01 * x[2 + i % objectives] - distance(x);
        }
        hash = evo_hash(hash, points, count * N * sizeof *points);
        evo_search_tell(search, fitness);
    }
    cr_assert_eq(outside, 0);
    return hash;
}

static uint64_t state_hash(const evo_search *search) {
    EVO_AUTO(evo_state) state = {0};
    assert_ok(evo_search_save(search, "", &state));
    return evo_state_hash(&state, true);
}

Test(optimisers, find_an_optimum_on_the_bounds_though_some_points_fail) {
    EACH_EXAMPLE(example) {
        EVO_AUTO(owned_search) search = start(example, NULL);
        double best[N];
        run(search, 300);
        evo_search_recommend(search, best);
        cr_expect_float_eq(distance(best), 0.25, 0.03, "%s: %g", example->settings, distance(best));
    }
}

Test(optimisers, begin_at_the_start_that_is_given) {
    EACH_EXAMPLE(example) {
        const double from[N] = {9, 1, 0.25, -1};
        EVO_AUTO(owned_search) search = start(example, from);
        double first[N];
        evo_search_recommend(search, first);
        cr_assert(first[0] == HIGH[0] && first[2] == 0.25 && first[3] == -1);
    }
}

Test(optimisers, a_restart_forgets_everything_and_every_instruction_set_agrees) {
    EACH_EXAMPLE(example) {
        EVO_AUTO(owned_search) search = start(example, NULL);
        uint64_t points = run(search, 20), state = state_hash(search);
        for (int isa = 0; evo_isa_available(isa); isa++) {
            assert_ok(evo_isa_force(evo_isa_available(isa)->name));
            evo_search_restart(search, 2, NULL, 0);
            cr_assert_neq(run(search, 20), points);
            evo_search_restart(search, 1, NULL, 0);
            cr_assert_eq(run(search, 20), points);
            cr_assert_eq(state_hash(search), state);
        }
    }
}

Test(optimisers, a_loaded_copy_goes_on_alike_and_asking_changes_no_state) {
    EACH_EXAMPLE(example) {
        EVO_AUTO(owned_search) search = start(example, NULL), copy = start(example, HIGH);
        for (int generations = 1; generations < 200; generations *= 3) {
            EVO_AUTO(evo_state) state = {0};
            uint64_t before = state_hash(search);
            evo_search_ask(search, &(const double *){NULL});
            cr_assert_eq(state_hash(search), before);
            assert_ok(evo_search_save(search, "mine/", &state));
            assert_ok(evo_search_load(copy, "mine/", &state));
            cr_assert_eq(run(copy, generations), run(search, generations));
            cr_assert_eq(state_hash(copy), state_hash(search));
        }
    }
}

Test(optimisers, a_spoilt_array_is_refused_by_name_or_does_no_harm) {
    EACH_EXAMPLE(example) {
        EVO_AUTO(owned_search) search = start(example, NULL);
        EVO_AUTO(evo_state) state = {0};
        run(search, 3);
        assert_ok(evo_search_save(search, "", &state));
        for (evo_array *array = state.arrays; array < state.arrays + state.count; array++) {
            uint64_t *word = array->data, kept = *word;
            *word = UINT64_MAX;
            if (evo_search_load(search, "", &state) == EVO_OK)
                run(search, 2);
            else
                cr_assert(strstr(evo_last_error(), array->name), "%s", evo_last_error());
            *word = kept;
        }
    }
}

Test(optimisers, refuse_what_cannot_work) {
    evo_search *search;
    const evo_optimiser *ga = &evo_optimiser_ga, *cmaes = &evo_optimiser_cmaes,
                        *es = &evo_optimiser_es;
    const evo_problem small = {.dimensions = N}, huge = {.dimensions = EVO_MAX_DIMENSIONS};
    assert_refused(try_search(ga, "{}", (evo_problem){0}, &search), "0 dimensions");
    assert_refused(try_search(ga, "{}", (evo_problem){.dimensions = N, .low = LOW}, &search),
                   "both bounds");
    assert_refused(
        try_search(ga, "{}", (evo_problem){.dimensions = N, .low = HIGH, .high = LOW}, &search),
        "in order");
    assert_refused(try_search(ga, "{\"elites\": 1}", small, &search), "no room for children");
    assert_refused(try_search(ga, "{\"population\": 1e6}", huge, &search), "this machine has");
    assert_refused(try_search(es, "{\"population\": 7}", small, &search), "even");
    assert_refused(try_search(cmaes, "{\"population\": 3}", small, &search), "at least 4");
    assert_refused(try_search(cmaes, "{\"covariance\": \"full\"}", huge, &search), "separable");
    assert_refused(try_search(&evo_optimiser_nsga2, "{}", small, &search), "objectives");
}

/* Adam's first steps on a steady slope are the learning rate each, so the mean shows the rates. */
Test(optimisers, es_halves_its_steps_and_decay_and_keeps_sigma_by_step_half_life) {
    const char *settings = "{\"population\": 4000, \"learning_rate\": 0.5, \"weight_decay\": 0.1, "
                           "\"step_half_life\": 2}";
    EVO_AUTO(owned_search) search =
        started_search(&evo_optimiser_es, settings, (evo_problem){.dimensions = 1, .objectives = 1},
                       (double[]){1});
    double expected = 1, mean;
    for (int generation = 0; generation < 8; generation++) {
        const double *points;
        size_t count = evo_search_ask(search, &points);
        double squares = 0;
        for (size_t i = 0; i < count; i++) squares += pow(points[i] - expected, 2);
        cr_assert_float_eq(sqrt(squares / (double)count), 0.1, 0.01);
        evo_search_tell(search, points);
        expected += pow(0.5, generation / 2.0) * (0.5 - 0.1 * expected);
        evo_search_recommend(search, &mean);
        cr_assert_float_eq(mean, expected, 0.01);
    }
}
