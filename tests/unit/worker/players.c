/* The network players, with lanes reseated at random, against a naive evaluator. */
#include "check.h"
#include "networks.h"
#include "worker/interface/player.h"

enum { INPUTS = 5, OUTPUTS = 3, AGENTS = 12 };

typedef struct bench {
    evo_model model;
    evo_batch batch;
    const evo_player *player;
    void *self;
} bench;

static void bench_free(bench *b) {
    b->player->destroy(b->self);
    evo_batch_free(&b->batch);
}

static void open_bench(bench *b, evo_game_spec spec, evo_span agent) {
    b->model = (evo_model){.lanes = evo_isa_current()->lanes, .spec = spec};
    assert_ok(evo_batch_init(&b->batch, &b->model));
    assert_ok(evo_player_find(agent, &b->player));
    assert_ok(b->player->create(&b->batch, &b->self));
}

static void seat(bench *b, int lane, evo_span agent, uint64_t serial) {
    b->batch.live &= ~(1U << lane);
    assert_ok(b->player->assign(b->self, lane, &(evo_assignment){agent, serial, NULL}));
    b->batch.live |= 1U << lane;
}

static void hold_against_naive(const evo_blobs *agents, evo_random *random) {
    const evo_control wide = {"", 0, -1, 1};
    EVO_AUTO(bench) b;
    open_bench(
        &b, (evo_game_spec){.inputs = INPUTS, .controls = OUTPUTS, .control = {wide, wide, wide}},
        evo_blobs_at(agents, 0));
    int lanes = b.model.lanes;
    evo_network networks[EVO_MAX_LANES];
    double values[EVO_MAX_LANES][MOST_NODES], worst = 0;
    for (int step = 0; step < 60; step++) {
        /* Long spells of one agent, of two and of many. */
        uint32_t choices = step < 20 ? 1 : step < 40 ? 2 : AGENTS;
        for (int lane = 0; lane < lanes; lane++) {
            if (step % 6 == 0 || evo_chance(random, 0.2)) b.batch.live &= ~(1U << lane);
            if (!(b.batch.live >> lane & 1) && evo_chance(random, 0.7)) {
                uint32_t n = evo_below(random, choices);
                seat(&b, lane, evo_blobs_at(agents, n), n + 1);
                assert_ok(evo_network_read(evo_blobs_at(agents, n), &networks[lane]));
                memset(values[lane], 0, sizeof values[lane]);
            }
            for (int i = 0; i < INPUTS; i++)
                values[lane][1 + i] = b.batch.observation[i * lanes + lane] =
                    (float)evo_normal(random);
        }
        if (b.batch.live) b.player->act(b.self);
        EVO_EACH_LANE (lane, b.batch.live) {
            const double *outputs = naive_outputs(&networks[lane], values[lane]);
            for (int j = 0; j < OUTPUTS; j++) {
                double error = fabs(b.batch.action[j * lanes + lane] - outputs[j]);
                if (!(error <= worst)) worst = isnan(error) ? 1 : error;
            }
        }
    }
    cr_assert_lt(worst, 5e-4, "%s", evo_isa_current()->name);
}

static void on_every_isa(const evo_blobs *agents, evo_random *random) {
    for (int n = 0; evo_isa_available(n); n++) {
        assert_ok(evo_isa_force(evo_isa_available(n)->name));
        hold_against_naive(agents, random);
    }
}

Test(players, graphs_that_share_lanes_equal_a_naive_evaluator) {
    evo_random random = {6};
    for (int activation = 0; activation <= EVO_LINEAR; activation++) {
        EVO_AUTO(evo_blobs) agents = {0};
        for (uint32_t i = 0; i < AGENTS; i++) {
            evo_network_header header = {.activation = activation,
                                         .output_activation = EVO_TANH,
                                         .recurrent = i % 3 == 1,
                                         .inputs = INPUTS,
                                         .outputs = OUTPUTS,
                                         .hidden = i * 5 % 9};
            assert_ok(random_graph(header, &random, &agents.bytes));
            assert_ok(evo_blobs_close(&agents));
        }
        on_every_isa(&agents, &random);
    }
}

Test(players, layers_of_every_size_equal_a_naive_evaluator) {
    static const uint32_t WIDTHS[][2] = {{0, 0}, {7, 0}, {9, 4}, {24, 24}, {150, 37}, {113, 70}};
    evo_random random = {7};
    for (uint32_t n = 0; n < EVO_COUNT(WIDTHS); n++) {
        EVO_AUTO(evo_blobs) agents = {0};
        evo_network_header header = {.activation = EVO_LINEAR - n % 5,
                                     .output_activation = EVO_SOFTSIGN,
                                     .inputs = INPUTS,
                                     .outputs = OUTPUTS,
                                     .hidden = EVO_MIN(n, 2)};
        for (int i = 0; i < AGENTS; i++) {
            assert_ok(random_layers(header, WIDTHS[n], &random, &agents.bytes));
            assert_ok(evo_blobs_close(&agents));
        }
        on_every_isa(&agents, &random);
    }
}

Test(players, layers_with_a_memory_equal_a_naive_evaluator) {
    static const uint32_t WIDTHS[][2] = {{3, 0}, {11, 6}, {18, 140}, {70, 70}};
    evo_random random = {9};
    for (uint32_t n = 0; n < EVO_COUNT(WIDTHS); n++) {
        EVO_AUTO(evo_blobs) agents = {0};
        evo_network_header header = {.activation = EVO_SOFTSIGN,
                                     .output_activation = EVO_SOFTSIGN,
                                     .recurrent = n < 3,
                                     .change_gain = n,
                                     .inputs = INPUTS,
                                     .outputs = OUTPUTS,
                                     .hidden = n ? 2 : 1};
        for (int i = 0; i < AGENTS; i++) {
            assert_ok(random_layers(header, WIDTHS[n], &random, &agents.bytes));
            assert_ok(evo_blobs_close(&agents));
        }
        on_every_isa(&agents, &random);
    }
}

/* The action of a network whose outputs are its biases. */
static float action_for(const float *outputs, uint32_t count) {
    float weights[12] = {0};
    memcpy(weights, outputs, count * sizeof(float));
    EVO_AUTO(evo_bytes) agent = {0};
    evo_network_header header = {.kind = EVO_AGENT_LAYERS,
                                 .output_activation = EVO_LINEAR,
                                 .inputs = 1,
                                 .outputs = count,
                                 .weights = 2 * count};
    assert_ok(evo_network_write(&(evo_network){.header = header, .weights = weights}, &agent));
    EVO_AUTO(bench) b;
    open_bench(
        &b,
        (evo_game_spec){
            .inputs = 1, .actions = 6, .controls = 2, .control = {{"", 3, 0, 0}, {"", 2, 0, 0}}},
        evo_bytes_span(&agent));
    seat(&b, 0, evo_bytes_span(&agent), 1);
    b.player->act(b.self);
    return b.batch.action[0];
}

Test(players, outputs_become_actions_as_documented) {
    cr_assert_eq(action_for((float[]){-0.3F, 0}, 2), 0);
    cr_assert_eq(action_for((float[]){0.3F, -1}, 2), 1);
    cr_assert_eq(action_for((float[]){0.25F, 0}, 2), 2);
    cr_assert_eq(action_for((float[]){-0.25F, 0.01F}, 2), 5);
    cr_assert_eq(action_for((float[]){1, 2, 3, -4, 3, 0}, 6), 2);
}
