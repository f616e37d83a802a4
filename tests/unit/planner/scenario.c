#include "check.h"

#include "optimum.h"

static void solve(const cJSON *json, evo_scenario_config *config, evo_solution *solution) {
    assert_ok(evo_scenario_config_from_json(config, json));
    assert_ok(evo_scenario_solve(config, solution));
}

/* The sum of the rewards of `actions`, with shots and still enemies. NAN if the ship dies. */
static double replay(const evo_scenario *scenario, const int *actions, int *hits) {
    double x = scenario->ship_x, sum = 0, shot_x[64];
    int fired_in[64], shots = 0, damage[8] = {0};
    for (int frame = 1; frame <= scenario->horizon; frame++) {
        int action = actions[frame - 1];
        x = evo_clamp(x + (action % 3 == 0 ? -5 : action % 3 == 1 ? 5 : 0), 20, 780);
        if (action >= 3 && (shots == 0 || frame - fired_in[shots - 1] >= 8)) {
            shot_x[shots] = x;
            fired_in[shots++] = frame;
        }
        for (int s = 0; s < shots; s++)
            for (int e = 0; e < scenario->enemy_count; e++) {
                const evo_scenario_enemy *enemy = &scenario->enemies[e];
                double y = 540 - 6 * (frame - fired_in[s] + 1);
                if (y < 0 || damage[e] == enemy->hit_points) continue;
                if (hypot(shot_x[s] - enemy->x, y - enemy->y) >= 20) continue;
                shot_x[s] = -1000;
                damage[e]++;
                ++*hits;
            }
        sum += reward_at(scenario, frame, x);
    }
    return sum + 10 * *hits;
}

Test(scenario, comes_within_a_twentieth_of_the_optimum_in_nearly_all) {
    enum { SCENARIOS = 200 };
    evo_random random = evo_stream(1, EVO_TEST, 0, 0);
    int solved = 0;
    for (int survivable = 0; survivable < SCENARIOS;) {
        EVO_AUTO(evo_json) json = NULL;
        EVO_AUTO(evo_scenario_config) config = {0};
        EVO_AUTO(evo_solution) solution = {0};
        assert_ok(draw_scenario(&random, 140, &json));
        solve(json, &config, &solution);
        double optimum = exact_optimum(config.model.settings);
        if (isinf(optimum)) {
            cr_assert_lt(solution.survived, 30);
            continue;
        }
        survivable++;
        cr_assert_lt(solution.fitness, optimum + 1e-3);
        solved += solution.fitness > optimum - 0.05;
    }
    cr_assert_geq(solved, 0.95 * SCENARIOS, "%d of %d", solved, SCENARIOS);
}

Test(scenario, the_reference_finds_a_published_optimum) {
    static evo_scenario scenario = {
        .ship_x = 400,
        .horizon = 30,
        .bullet_count = 3,
        .bullets = {{375, 490, 0, 4}, {400, 490, 0, 4}, {425, 490, 0, 4}},
    };
    cr_assert_float_eq(exact_optimum(&scenario), -14.651, 1e-3);
}

Test(scenario, the_fitness_is_what_the_actions_earn_shots_included) {
    static const char *const SEARCHES[] = {"{}", "{\"search\": \"cmaes\", \"generations\": 100}",
                                           "{\"hold\": 4, \"discount\": 0.99, \"generations\": 60}",
                                           "{\"search\": \"nsga2\", \"generations\": 100}"};
    for (size_t i = 0; i < EVO_COUNT(SEARCHES); i++) {
        EVO_AUTO(evo_bytes) text = {0};
        EVO_AUTO(evo_json) json = NULL;
        EVO_AUTO(evo_scenario_config) config = {0};
        EVO_AUTO(evo_solution) solution = {0};
        assert_ok(evo_bytes_print(
            &text,
            "{ \"ship_x\": 33.5, \"horizon\": 110, \"method\": %s,"
            "  \"bullets\": [{\"x\": 40, \"y\": 400}, {\"x\": 200, \"y\": 300, \"vx\": -2}],"
            "  \"enemies\": [{\"x\": 60, \"y\": 480, \"hit_points\": 3}, {\"x\": 70, \"y\": 470},"
            "                {\"x\": 30, \"y\": 3}]}",
            SEARCHES[i]));
        assert_ok(evo_json_parse(evo_bytes_span(&text), &json));
        solve(json, &config, &solution);
        int hits = 0;
        cr_assert_float_eq(solution.fitness, replay(config.model.settings, solution.actions, &hits),
                           1e-3, "%s", SEARCHES[i]);
        cr_assert_gt(hits, 0, "%s", SEARCHES[i]);
    }
}
