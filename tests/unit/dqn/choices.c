/* DQN's targets and gradient with two masked choices, on made-up episodes. */
#include "chain.h"
#include "check.h"

#include <math.h>

enum {
    FIRST = 3,
    SECOND = 2,
    OUTPUTS = FIRST + SECOND,
    INPUTS = 1 + OUTPUTS,
    FRAMES = 60,
    BATCH = 37
};

static const evo_game_spec SPEC = {.inputs = INPUTS,
                                   .controls = 2,
                                   .control = {{.levels = FIRST}, {.levels = SECOND}},
                                   .masked = true};

/* One episode that is cut short. */
static void make_trace(evo_bytes *trace) {
    evo_random random = {5};
    for (int n = 0; n < FRAMES; n++) {
        evo_frame *frame;
        assert_ok(evo_bytes_extend(trace, evo_frame_size(INPUTS + 2), &frame));
        frame->action = n + 1 < FRAMES ? 0 : EVO_FRAME_CUT;
        frame->reward = (float)evo_normal(&random);
        frame->observation[0] = (float)evo_normal(&random);
        for (int i = 1; i < INPUTS; i++) frame->observation[i] = (float)evo_below(&random, 2);
        frame->observation[INPUTS] = (float)evo_below(&random, FIRST);
        frame->observation[INPUTS + 1] = (float)evo_below(&random, SECOND);
    }
}

static double q_of(const float *weights, const float *observation, int first, int second) {
    double sum = 0;
    for (int i = 0; i <= INPUTS; i++)
        sum += (weights[i * OUTPUTS + first] + weights[i * OUTPUTS + FIRST + second]) *
               (i ? observation[i - 1] : 1);
    return sum;
}

/* By trying every legal pair. */
static double value_of(const evo_dqn *dqn, const float *observation) {
    const float *a = observation + 1, *b = a + FIRST;
    const float *judge = dqn->settings->double_q ? dqn->learner.weights : dqn->target_weights;
    double best = -INFINITY, value = NAN;
    for (int i = 0; i < FIRST; i++)
        for (int j = 0; j < SECOND; j++) {
            bool legal = (a[i] == 1 || a[0] + a[1] + a[2] == 0) && (b[j] == 1 || b[0] + b[1] == 0);
            if (!legal || q_of(judge, observation, i, j) <= best) continue;
            best = q_of(judge, observation, i, j);
            value = q_of(dqn->target_weights, observation, i, j);
        }
    return value;
}

static void start(chain_run *run, bool double_q) {
    evo_settings_default(EVO_DQN_SETTINGS, &run->settings);
    evo_dqn_settings *s = &run->settings;
    s->layers.hidden.count = 0;
    s->warmup_steps = 0;
    s->learning_rate = 0;
    s->updates_per_generation = s->n_step = 1;
    s->batch = BATCH;
    s->loss = EVO_SQUARED;
    s->double_q = double_q;
    run->context = (evo_method_context){1, s, &SPEC, NULL};
    assert_ok(chain_load(run, NULL));
    for (size_t i = 0; i < run->dqn->learner.weight_count; i++) run->dqn->target_weights[i] *= -1;
    make_trace(run->traces);
    evo_results results = {.count = 1, .traces = run->traces, .episodes = 1};
    assert_ok(evo_method_dqn.tell(run->dqn, 0, &results));
}

Test(dqn, several_choices_learn_their_sum_from_the_best_legal_pair) {
    for (int n = 0; evo_isa_available(n / 2); n++) {
        assert_ok(evo_isa_force(evo_isa_available(n / 2)->name));
        EVO_AUTO(chain_run) run = {0};
        start(&run, n % 2);
        const evo_dqn *dqn = run.dqn;
        double bias_slopes[OUTPUTS] = {0};
        for (int i = 0; i < BATCH; i++) {
            const evo_frame *frame = evo_replay_at(&dqn->replay, dqn->slots[i]);
            const evo_frame *next = evo_replay_at(&dqn->replay, dqn->slots[i] + 1);
            int first = (int)frame->observation[INPUTS],
                second = (int)frame->observation[INPUTS + 1];
            double target = frame->reward + run.settings.gamma * value_of(dqn, next->observation);
            double error = q_of(dqn->learner.weights, frame->observation, first, second) - target;
            cr_assert_float_eq(dqn->learner.minibatch.errors[i], error, 1e-5);
            bias_slopes[first] += error / BATCH;
            bias_slopes[FIRST + second] += error / BATCH;
        }
        for (int i = 0; i < OUTPUTS; i++)
            cr_assert_float_eq(dqn->learner.gradient[i], bias_slopes[i], 1e-5);
    }
}

Test(dqn, a_saved_option_that_the_game_lacks_is_refused) {
    EVO_AUTO(chain_run) run = {0};
    EVO_AUTO(evo_state) state = {0};
    start(&run, false);
    evo_replay_at(&run.dqn->replay, 7)->observation[INPUTS + 1] = SECOND;
    assert_ok(evo_method_dqn.save(run.dqn, &state));
    assert_refused(chain_load(&run, &state), "unknown option");
}
