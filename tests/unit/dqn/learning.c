/* What DQN records, and what it learns from that. */
#include "chain.h"
#include "check.h"

#include <math.h>

static const evo_frame *frame_at(const evo_bytes *trace, size_t n) {
    return (const evo_frame *)(trace->data + n * evo_frame_size(CELLS));
}

static size_t frames_in(const evo_bytes *trace) { return trace->size / evo_frame_size(CELLS); }

/* Plays a network that always prefers RIGHT. */
static void explore(chain_run *run, float epsilon) {
    EVO_AUTO(evo_bytes) agent = {0};
    evo_explorer_header header = {EVO_AGENT_EXPLORER, epsilon};
    const float weights[2 * (1 + CELLS)] = {[RIGHT] = 1};
    evo_network network = {{EVO_AGENT_LAYERS, .output_activation = EVO_LINEAR, .inputs = CELLS,
                            .outputs = 2, .weights = EVO_COUNT(weights)},
                           .weights = weights};
    assert_ok(evo_bytes_append(&agent, &header, sizeof header));
    assert_ok(evo_network_write(&network, &agent));
    chain_play(run, evo_bytes_span(&agent));
    run->generation++;
}

Test(dqn, the_explorer_records_each_step_and_explores_as_often_as_it_is_told) {
    EVO_AUTO(chain_run) run = {0};
    chain_start(&run, "{}");
    int steps = 0, lefts = 0, cuts = 0;
    for (int repeat = 0; repeat < 50; repeat++) {
        explore(&run, 0.3F);
        for (const evo_bytes *trace = run.traces; trace < run.traces + EPISODES; trace++) {
            int cell = chain_cell(frame_at(trace, 0)->observation);
            size_t last = frames_in(trace) - 1;
            for (size_t n = 0; n < last; n++, steps++) {
                const evo_frame *frame = frame_at(trace, n);
                cr_assert_eq(frame->reward, chain_reward(cell, frame->action));
                cell = chain_next(cell, frame->action);
                cr_assert_eq(chain_cell(frame_at(trace, n + 1)->observation), cell);
                lefts += frame->action == LEFT;
            }
            cr_assert_eq(frame_at(trace, last)->action,
                         cell < CELLS ? EVO_FRAME_CUT : EVO_FRAME_END);
            cuts += cell < CELLS;
        }
    }
    cr_assert_gt(cuts, 100);
    cr_assert_float_eq((double)lefts / steps, 0.3 / 2, 0.02);
}

Test(dqn, a_step_in_which_the_simulator_failed_is_not_remembered) {
    for (chain_breaks_at = 1; chain_breaks_at <= 2; chain_breaks_at++) {
        EVO_AUTO(chain_run) run = {0};
        chain_start(&run, "{\"updates_per_generation\": 5}");
        chain_train(&run, 1);
        cr_assert_eq(run.dqn->steps, (uint64_t)(chain_breaks_at - 1) * EPISODES);
        cr_assert_eq(run.dqn->learner.updates, chain_breaks_at == 1 ? 0 : 5);
    }
}

static void check_q_values(const char *options) {
    EVO_AUTO(chain_run) run = {0};
    chain_start(&run, options);
    run.settings.gamma = 0.8;
    run.settings.epsilon_end = 1;
    run.settings.target_every = 50;
    run.settings.updates_per_generation = 500;
    run.settings.learning_rate = 0.003;
    chain_train(&run, 5);
    run.settings.learning_rate = 0.0001;
    chain_train(&run, 1);

    double known[CELLS + 1][2] = {0};
    for (int sweep = 0; sweep < 100; sweep++)
        for (int i = 0; i < 2 * CELLS; i++) {
            const double *next = known[chain_next(i / 2, i % 2)];
            known[i / 2][i % 2] = chain_reward(i / 2, i % 2) + 0.8 * fmax(next[0], next[1]);
        }
    cr_assert_float_eq(known[0][LEFT], 0.2 / (1 - 0.8), 1e-6);

    evo_learner *learner = &run.dqn->learner;
    evo_learner_set_inputs(learner, run.dqn->before);
    const float *q = evo_learner_predict(learner, learner->weights);
    unsigned seen = 0;
    for (int sample = 0; sample < run.settings.batch; sample++) {
        int cell = chain_cell(run.dqn->before[sample]);
        seen |= 1U << cell;
        for (int action = LEFT; action <= RIGHT; action++)
            cr_assert_float_eq(q[action * learner->stride + sample], known[cell][action], 0.005,
                               "cell %d, action %d, with %s", cell, action, options);
    }
    cr_assert_eq(seen, (1U << CELLS) - 1);
}

Test(dqn, finds_the_q_values_of_a_chain_through_its_time_limit) {
    check_q_values("{}");
    check_q_values("{\"double\": true, \"loss\": \"huber\"}");
    check_q_values("{\"dueling\": true, \"activation\": \"tanh\"}");
    check_q_values("{\"prioritized\": true, \"replay\": 333}");
    check_q_values("{\"double\": true, \"dueling\": true, \"prioritized\": true}");
}

/* Of a network without hidden layers. */
static double linear_q(const float *weights, const float *observation, int action) {
    int cell = chain_cell(observation);
    return weights[action] + weights[2 * (1 + cell) + action] * observation[cell];
}

static double target_of(const chain_run *run, uint32_t slot) {
    const evo_dqn *dqn = run->dqn;
    double sum = 0;
    for (int n = 0;; n++) {
        const evo_frame *frame = evo_replay_at(&dqn->replay, (slot + n) % run->settings.replay);
        if (frame->action == EVO_FRAME_END) return sum;
        if (frame->action == EVO_FRAME_CUT || n == run->settings.n_step) {
            const float *judge =
                run->settings.double_q ? dqn->learner.weights : dqn->target_weights;
            int best =
                linear_q(judge, frame->observation, 1) > linear_q(judge, frame->observation, 0);
            return sum + pow(0.95, n) * linear_q(dqn->target_weights, frame->observation, best);
        }
        sum += pow(0.95, n) * frame->reward;
    }
}

Test(dqn, targets_follow_n_steps_and_double_picks_with_the_learning_network) {
    for (int n = 0; n < 10; n++) {
        EVO_AUTO(chain_run) run = {0};
        chain_start(&run, "{\"hidden\": [], \"learning_rate\": 0, \"updates_per_generation\": 1, "
                          "\"batch\": 200, \"replay\": 61}");
        run.settings.n_step = 1 + n / 2;
        run.settings.double_q = n % 2;
        for (size_t i = 0; i < run.dqn->learner.weight_count; i++) run.dqn->target_weights[i] *= -1;
        chain_train(&run, 1);
        for (int i = 0; i < run.settings.batch; i++)
            cr_assert_float_eq(run.dqn->learner.minibatch.chosen_targets[i],
                               target_of(&run, run.dqn->slots[i]), 1e-6);
    }
}

Test(dqn, exploration_and_the_warm_up_go_by_steps) {
    EVO_AUTO(chain_run) run = {0};
    chain_start(&run, "{\"warmup_steps\": 300, \"epsilon_steps\": 500, \"epsilon_end\": 0.2, "
                      "\"updates_per_generation\": 3}");
    for (int generation = 0, updates = 0; generation < 6; generation++) {
        chain_train(&run, 1);
        evo_measure measures[EVO_MAX_MEASURES];
        evo_method_dqn.measure(run.dqn, measures);
        updates += run.dqn->steps >= 300 ? 3 : 0;
        cr_assert_eq(measures[0].value, updates);
        cr_assert_float_eq(measures[1].value, fmax(1 - 0.8 * run.dqn->steps / 500, 0.2), 1e-12);
    }
    cr_assert_gt(run.dqn->steps, 500);
}

Test(dqn, refuses_games_and_sizes_that_do_not_fit) {
    evo_dqn_settings settings;
    evo_settings_default(EVO_DQN_SETTINGS, &settings);
    assert_refused(evo_method_dqn.prepare(&settings, &(evo_game_spec){.inputs = 4, .controls = 1}),
                   "discrete");
    settings.replay = 100000000;
    assert_refused(evo_method_dqn.prepare(&settings, &(evo_game_spec){.inputs = 99, .actions = 2}),
                   "method.replay");
}
