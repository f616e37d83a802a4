/* Solves random scenarios as `evocade plan` does, and compares each with its exact optimum.
 *
 *   bench_plans [METHOD] [REACH]
 *
 * METHOD is a scenario's "method" section. Bullets start within REACH pixels of the ship. */
#include "../tests/unit/planner/optimum.h"
#include "bench.h"

enum { SCENARIOS = 1000 };

static evo_status measure(int count, char **words) {
    const char *method = count > 0 ? words[0] : "{}";
    double reach = count > 1 ? strtod(words[1], NULL) : 140;
    static double milliseconds[SCENARIOS];
    evo_random random = evo_stream(2, EVO_TEST, 0, 0);
    int near = 0, survived = 0;
    for (int n = 0; n < SCENARIOS;) {
        EVO_AUTO(evo_json) json = NULL;
        EVO_AUTO(evo_scenario_config) config = {0};
        EVO_AUTO(evo_solution) solution = {0};
        cJSON *section;
        EVO_TRY(draw_scenario(&random, reach, &json));
        EVO_TRY(evo_json_parse(evo_span_of_text(method), &section));
        EVO_TRY(evo_json_add(json, "method", section));
        EVO_TRY(evo_scenario_config_from_json(&config, json));
        double optimum = exact_optimum(config.model.settings);
        if (isinf(optimum)) continue;
        EVO_TRY(evo_scenario_solve(&config, &solution));
        near += solution.fitness > optimum - 0.05;
        survived += solution.survived == config.search.horizon;
        milliseconds[n++] = 1e3 * solution.seconds;
    }
    printf("of %d scenarios that can be survived: %d survived, %d within 0.05 of the optimum\n",
           SCENARIOS, survived, near);
    print_percentiles("milliseconds a plan", milliseconds, SCENARIOS);
    return EVO_OK;
}

int main(int argc, char **argv) { return bench_main(argc, argv, measure); }
