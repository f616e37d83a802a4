#include "master/run/evaluation.h"
#include "check.h"
#include "networks.h"
#include "play.h"

enum { CANDIDATES = 20, EPISODES = 12 };

static evo_outcome outcomes[CANDIDATES][EPISODES];

/* Evaluates a generation, and then every candidate's every episode apart from it. */
static void evaluate(evo_evaluation *evaluation, int rounds) {
    EVO_AUTO(evo_bytes) text = {0};
    EVO_AUTO(evo_json) json = NULL;
    EVO_AUTO(evo_config) config = {0};
    assert_ok(evo_bytes_print(&text,
                              "{\"game\": {\"name\": \"asteroids\"}, \"method\": {\"name\": "
                              "\"neat\"}, \"evaluation\": {\"episodes\": %d, \"rounds\": %d}}",
                              EPISODES, rounds));
    assert_ok(evo_json_parse(evo_bytes_span(&text), &json));
    assert_ok(evo_config_from_json(&config, json));
    evo_random random = {10};
    for (int i = 0; i < CANDIDATES; i++) {
        assert_ok(random_graph((evo_network_header){.inputs = 8, .outputs = 2, .hidden = 2},
                               &random, &evaluation->submission.agents.bytes));
        assert_ok(evo_blobs_close(&evaluation->submission.agents));
    }
    evo_evaluator *evaluator;
    assert_ok(evo_evaluator_create(&config.model, (evo_evaluator_options){0}, &evaluator));
    assert_ok(evo_evaluation_begin(evaluation, &config, 3, config.evaluation.episodes));
    while (evo_evaluation_has_round(evaluation)) {
        assert_ok(evo_evaluation_submit(evaluation, evaluator));
        assert_ok(evo_evaluation_collect(evaluation, evaluator));
    }
    evo_evaluator_destroy(evaluator);
    for (int i = 0; i < CANDIDATES; i++) {
        evo_running_job job = {.agent = evo_blobs_at(&evaluation->submission.agents, i),
                               .episodes = evo_episodes_of(1, EVO_TRAINING, 3, EPISODES),
                               .outcomes = outcomes[i]};
        assert_ok(play_job(&config.model, &job));
    }
}

static double mean_of(int candidate, int episodes) {
    return sum_of(outcomes[candidate], episodes).score / episodes;
}

Test(evaluation, all_candidates_play_the_same_episodes) {
    EVO_AUTO(evo_evaluation) evaluation = {0};
    evaluate(&evaluation, 1);
    uint64_t steps = 0;
    for (int i = 0; i < CANDIDATES; i++) {
        cr_assert_eq(evaluation.results.fitness[i], mean_of(i, EPISODES));
        steps += sum_of(outcomes[i], EPISODES).steps;
    }
    cr_assert_eq(evaluation.steps, steps);
}

Test(evaluation, rounds_drop_the_worse_half_and_rank_it_behind) {
    EVO_AUTO(evo_evaluation) evaluation = {0};
    evaluate(&evaluation, 3);
    uint64_t steps = 0;
    for (int place = 0; place < CANDIDATES; place++) {
        int i = (int)evaluation.ranking.order[place], played = place < 5 ? 12 : place < 10 ? 6 : 3;
        steps += sum_of(outcomes[i], played).steps;
        if (played == EPISODES) cr_assert_eq(evaluation.results.fitness[i], mean_of(i, EPISODES));
        for (int ahead = 0; ahead < place; ahead++)
            cr_assert_geq(mean_of((int)evaluation.ranking.order[ahead], played),
                          mean_of(i, played));
    }
    cr_assert_eq(evaluation.steps, steps);
}
