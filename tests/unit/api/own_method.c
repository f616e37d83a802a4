/* The evaluator and a caller's method, through the C interface. */
#include "check.h"
#include "common/json.h"
#include "common/random.h"
#include "store/scratch.h"

#include <evocade/evocade.h>

#include <math.h>

enum { DIMENSIONS = 10, ROWS = 12 };

typedef struct climber {
    evo_random random;
    double best[DIMENSIONS], rows[ROWS][DIMENSIONS];
} climber;

static const char *ask(void *context, evo_weight_rows *rows) {
    climber *self = context;
    for (int n = 0; n < ROWS; n++)
        for (int i = 0; i < DIMENSIONS; i++)
            self->rows[n][i] = self->best[i] + evo_normal(&self->random);
    rows->weights = *self->rows;
    rows->count = ROWS;
    return rows->dimensions == DIMENSIONS ? NULL : "another network";
}

static const char *tell(void *context, const double *scores, size_t count) {
    climber *self = context;
    size_t best = 0;
    for (size_t n = 0; n < count; n++) best = scores[n] > scores[best] ? n : best;
    memcpy(self->best, self->rows[best], sizeof self->best);
    return NULL;
}

static const char *save(void *context, const void **bytes, size_t *size) {
    *bytes = context;
    *size = sizeof(climber);
    return NULL;
}

static const char *load(void *context, const void *bytes, size_t size) {
    if (size != sizeof(climber)) return "another size";
    memcpy(context, bytes, size);
    return NULL;
}

static evo_status train(const char *out, const char *override, cJSON **summary) {
    climber self = {.random = evo_stream(1, EVO_BREEDING, 0, 0)};
    char *text;
    evo_use_method(&(evo_own_method){"climber", &self, ask, tell, save, load, NULL});
    evo_status status = evo_train_json(
        "{\"game\": {\"name\": \"cartpole\"}, \"method\": {\"hidden\": []}, "
        "\"evaluation\": {\"validation_episodes\": 8, \"test_episodes\": 8}}",
        &(evo_train_options){
            .out = out, .resume = true, .overrides = (const char *[]){override, NULL}},
        &text);
    evo_use_method(NULL);
    if (text && summary) assert_ok(evo_json_parse(evo_span_of_text(text), summary));
    evo_free(text);
    return status;
}

Test(own_method, a_resumed_run_equals_a_straight_one, .init = enter_scratch,
     .fini = leave_scratch) {
    EVO_AUTO(evo_json) straight = NULL, resumed = NULL;
    assert_ok(train("straight", "stop.generations=10", &straight));
    assert_ok(train("resumed", "stop.generations=4", NULL));
    assert_ok(train("resumed", "stop.generations=10", &resumed));
    cr_assert_str_eq(evo_json_get_text(straight, "state_hash"),
                     evo_json_get_text(resumed, "state_hash"));
    cr_assert_gt(evo_json_get_number(resumed, "test_score"), 200);
    cr_assert_eq(train("other", "method.hidden=[2]", NULL), EVO_FAILED);
    cr_assert_str_eq(evo_last_error(), "climber.ask: another network");
}

Test(own_method, the_evaluator_scores_weights_as_it_does_their_agents) {
    climber self = {0};
    evo_evaluator *evaluator;
    evo_scores scores;
    evo_agent *agents[ROWS];
    double means[ROWS];
    assert_ok(evo_evaluator_open("cartpole", NULL, "{\"hidden\": []}", &evaluator));
    evo_weight_rows rows = {.dimensions = evo_evaluator_dimensions(evaluator)};
    cr_assert_null(ask(&self, &rows));
    assert_ok(evo_evaluate_weights(evaluator, rows, NULL, &scores));
    cr_assert_eq(scores.count, ROWS);
    memcpy(means, scores.means, sizeof means);
    double steps = 0;
    for (int n = 0; n < ROWS; n++) {
        assert_ok(evo_evaluator_agent(evaluator, (evo_weight_rows){self.rows[n], 1, DIMENSIONS},
                                      &agents[n]));
        steps += 16 * means[n];
    }
    assert_ok(
        evo_evaluate_agents(evaluator, (const evo_agent *const *)agents, ROWS, NULL, &scores));
    cr_assert_arr_eq(scores.means, means, sizeof means);
    cr_assert_eq(scores.steps, (uint64_t)steps);

    self.rows[2][3] = NAN;
    assert_refused(evo_evaluate_weights(evaluator, rows, NULL, &scores), "weights[2][3]");
    rows.dimensions--;
    assert_refused(evo_evaluate_weights(evaluator, rows, NULL, &scores), "has 9 numbers");
    assert_refused(evo_evaluate_agents(evaluator, NULL, 2, NULL, &scores), "agents[0]");
    for (int n = 0; n < ROWS; n++) evo_agent_close(agents[n]);
    evo_evaluator_close(evaluator);
}
