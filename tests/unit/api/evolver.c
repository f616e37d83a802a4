#include "check.h"
#include "store/scratch.h"

#include <evocade/evocade.h>

#include <math.h>

enum { DIMENSIONS = 4, MOST = 4096 };

static const double LOW[DIMENSIONS] = {-2, -2, -2, -2}, HIGH[DIMENSIONS] = {2, 2, 2, 0.25};
static const evo_goal POINTS = {
    .seed = 3, .dimensions = DIMENSIONS, .low = LOW, .high = HIGH, .layout.objectives = 2};
static const evo_goal NETWORKS = {.seed = 3,
                                  .layout = {.inputs = 2, .controls = 1, .objectives = 2}};

/* The best point within the bounds is worth -1/16. */
static double worth_at(const double *point) {
    double sum = 0;
    for (int n = 0; n < DIMENSIONS; n++) {
        cr_assert(point[n] >= LOW[n] && point[n] <= HIGH[n]);
        sum -= (point[n] - 0.5) * (point[n] - 0.5);
    }
    return sum;
}

static double worth_of_point(const evo_evolver *evolver, size_t i) {
    return worth_at(evo_evolver_point(evolver, i));
}

/* Less the squared error on exclusive or; no network without a hidden node gets above -8/3. */
static double worth_of_network(const evo_evolver *evolver, size_t i) {
    evo_agent *agent;
    assert_ok(evo_evolver_agent(evolver, i, &agent));
    double sum = 0;
    for (int n = 0; n < 4; n++) {
        float inputs[] = {n & 1, n >> 1}, due = inputs[0] == inputs[1] ? -1 : 1, output;
        evo_agent_act(agent, inputs, &output);
        sum -= (output - due) * (output - due);
    }
    evo_agent_close(agent);
    return sum;
}

/* Returns the last generation's best. nsga2's second objective agrees with its first. */
static double evolve(evo_evolver *evolver, const char *method, int generations) {
    static double fitness[2 * MOST];
    size_t count, again, stride = strcmp(method, "nsga2") == 0 ? 2 : 1;
    double best = NAN;
    while (generations--) {
        assert_ok(evo_evolver_ask(evolver, &count));
        assert_ok(evo_evolver_ask(evolver, &again));
        cr_assert(count == again && count <= MOST);
        best = -INFINITY;
        for (size_t i = 0; i < count; i++) {
            double worth =
                (evo_evolver_point(evolver, i) ? worth_of_point : worth_of_network)(evolver, i);
            fitness[i * stride] = fitness[i * stride + stride - 1] = worth;
            best = fmax(best, worth);
        }
        assert_ok(evo_evolver_tell(evolver, fitness));
    }
    return best;
}

static double evolve_through_a_file(const char *method, const evo_goal *goal) {
    evo_evolver *first, *second;
    assert_ok(evo_evolver_open(method, goal, &first));
    assert_ok(evo_evolver_open(method, goal, &second));
    evolve(first, method, 60);
    assert_ok(evo_evolver_save(first, "evolver.h5"));
    assert_ok(evo_evolver_load(second, "evolver.h5"));
    double best = evolve(first, method, 5);
    cr_assert_eq(evolve(second, method, 5), best, "%s", method);
    if (goal->dimensions) {
        double point[DIMENSIONS];
        assert_ok(evo_evolver_best_point(second, point));
        cr_assert_eq(worth_at(point), evo_evolver_best_fitness(first));
        /* The points of es stay a tenth of each range from its mean. */
        if (evo_evolver_mean_point(second, point) == EVO_OK) best = worth_at(point);
    }
    evo_evolver_close(first);
    evo_evolver_close(second);
    return best;
}

static const char *const METHODS[] = {"ga", "cmaes", "es", "nsga2", "neat"};

Test(evolver, every_method_finds_a_bounded_optimum_and_goes_on_from_a_file, .init = enter_scratch,
     .fini = leave_scratch) {
    for (int n = 0; n < 4; n++) {
        double best = evolve_through_a_file(METHODS[n], &POINTS);
        cr_expect(best > -0.1 && best <= -0.0625, "%s: %g", METHODS[n], best);
    }
}

Test(evolver, every_method_evolves_exclusive_or_and_goes_on_from_a_file, .init = enter_scratch,
     .fini = leave_scratch) {
    for (int n = 0; n < 5; n++) {
        double best = evolve_through_a_file(METHODS[n], &NETWORKS);
        cr_expect_gt(best, -2.5, "%s: %g", METHODS[n], best);
    }
}

Test(evolver, refuses_misuse, .init = enter_scratch, .fini = leave_scratch) {
    evo_evolver *evolver, *other;
    evo_agent *agent;
    assert_refused(evo_evolver_open("neat", &POINTS, &evolver), "method for points");
    assert_refused(evo_evolver_open("dqn", &NETWORKS, &evolver), "needs a game");
    assert_refused(evo_evolver_open("ga", &(evo_goal){0}, &evolver), "0 inputs");
    assert_refused(evo_evolver_open("nsga2", &(evo_goal){.dimensions = 2}, &evolver), "objectives");
    assert_refused(
        evo_evolver_open("ga", &(evo_goal){.dimensions = 4, .low = HIGH, .high = LOW}, &evolver),
        "in order");
    assert_refused(evo_evolver_open("{\"name\": \"ga\", \"populaton\": 5}", &POINTS, &evolver),
                   "did you mean");
    cr_assert_null(evolver);

    assert_ok(evo_evolver_open("neat", &NETWORKS, &evolver));
    assert_refused(evo_evolver_tell(evolver, LOW), "follow an ask");
    assert_refused(evo_evolver_agent(evolver, 0, &agent), "no candidate");
    assert_refused(evo_evolver_best_agent(evolver, &agent), "no best");
    assert_refused(evo_evolver_best_point(evolver, (double[DIMENSIONS]){0}), "not points");
    assert_refused(evo_evolver_mean_agent(evolver, &agent), "have a mean");
    assert_ok(evo_evolver_save(evolver, "neat.h5"));
    assert_ok(evo_evolver_open("ga", &NETWORKS, &other));
    assert_refused(evo_evolver_load(other, "neat.h5"), "other settings");
    evo_evolver_close(evolver);
    evo_evolver_close(other);
}

Test(evolver, a_candidate_goes_through_json_and_acts_as_before) {
    evo_evolver *evolver;
    evo_agent *agent, *copy;
    size_t count;
    char *text;
    const evo_range ranges[] = {{NULL, 2, 5}, {NULL, -9, 0}};
    evo_goal goal = {.seed = 1, .layout = {.inputs = 3, .controls = 2, .ranges = ranges}};
    assert_ok(evo_evolver_open("neat", &goal, &evolver));
    assert_ok(evo_evolver_ask(evolver, &count));
    assert_ok(evo_evolver_agent(evolver, count - 1, &agent));
    evo_evolver_close(evolver);
    assert_ok(evo_agent_to_json(agent, &text));
    assert_ok(evo_agent_from_json(text, &copy));
    float observation[] = {0.25F, -0.5F, 0.125F}, expected[2], found[2];
    evo_agent_act(agent, observation, expected);
    evo_agent_act(copy, observation, found);
    cr_assert(found[0] == expected[0] && found[1] == expected[1] && found[0] > 2 && found[1] < 0);
    evo_free(text);
    evo_agent_close(copy);
    evo_agent_close(agent);
}
