/* Every player on masks and several choices, against the rules written plainly. */
#include "check.h"
#include "networks.h"
#include "worker/interface/explorer.h"
#include "worker/interface/player.h"

enum { OWN_INPUTS = 2, STEPS = 3000 };

static const evo_game_spec *const SPECS[] = {
    &(const evo_game_spec){
        .inputs = OWN_INPUTS + 5, .actions = 5, .idle_action = 3, .masked = true},
    &(const evo_game_spec){
        .inputs = OWN_INPUTS, .controls = 2, .control = {{.levels = 4}, {.levels = 2}}},
    &(const evo_game_spec){.inputs = OWN_INPUTS + 7,
                           .controls = 3,
                           .control = {{.levels = 4}, {.low = -1, .high = 1}, {.levels = 3}},
                           .masked = true},
};

/* One choice of one lane, and what the player made of it. */
typedef struct decision {
    int options, idle, taken;
    int count, legal[5];
    float outputs[5];
} decision;

typedef void judge(const decision *made);

static void judge_lane(const evo_batch *batch, int lane, judge *check) {
    const evo_game_spec *spec = &batch->model->spec;
    int lanes = batch->model->lanes, input = OWN_INPUTS, output = 0;
    for (int i = 0; i < (spec->actions ? 1 : spec->controls); i++) {
        float action = batch->action[i * lanes + lane];
        decision made = {.options = spec->actions + spec->control[i].levels,
                         .idle = spec->idle_action,
                         .taken = (int)action};
        if (!made.options) {
            if (!(fabsf(action) <= 1)) cr_assert_fail("steered to %g", action);
            output++;
            continue;
        }
        for (int n = 0; n < made.options; n++, input++, output++) {
            if (spec->masked && batch->observation[input * lanes + lane] > 0.5)
                made.legal[made.count++] = n;
            if (batch->outputs) made.outputs[n] = batch->outputs[output * lanes + lane];
        }
        if (!made.count)
            for (; made.count < made.options; made.count++) made.legal[made.count] = made.count;
        check(&made);
    }
}

static void play(const evo_game_spec *spec, evo_span agent, judge *check) {
    evo_model model = {.lanes = evo_isa_current()->lanes, .spec = *spec};
    EVO_AUTO(evo_batch) batch = {0};
    evo_random random = {4};
    const evo_player *player;
    void *self;
    assert_ok(evo_batch_init(&batch, &model));
    assert_ok(evo_player_find(agent, &player));
    assert_ok(player->create(&batch, &self));
    for (int lane = 0; lane < model.lanes; batch.live |= 1U << lane++)
        assert_ok(
            player->assign(self, lane, &(evo_assignment){agent, 1, &(evo_episode){.key = lane}}));
    for (int step = 0; step < STEPS / model.lanes; step++) {
        for (int i = 0; i < spec->inputs * model.lanes; i++)
            batch.observation[i] = (const float[]){0, 1, 0.5F, 0.51F, -1}[evo_below(&random, 5)];
        player->act(self);
        for (int lane = 0; lane < model.lanes; lane++) judge_lane(&batch, lane, check);
    }
    player->destroy(self);
}

typedef evo_status agent_maker(evo_network_header header, evo_bytes *agent);

static void play_all(agent_maker *make, judge *check) {
    for (int n = 0; evo_isa_available(n); n++) {
        assert_ok(evo_isa_force(evo_isa_available(n)->name));
        for (size_t i = 0; i < EVO_COUNT(SPECS); i++) {
            const evo_game_spec *spec = SPECS[i];
            EVO_AUTO(evo_bytes) agent = {0};
            /* Many of relu's outputs tie, at 0. */
            assert_ok(make((evo_network_header){.output_activation = EVO_RELU,
                                                .inputs = spec->inputs,
                                                .outputs = evo_spec_outputs(spec)},
                           &agent));
            bool refused = evo_agent_kind_of(evo_bytes_span(&agent)) == EVO_AGENT_EXPLORER &&
                           !evo_spec_is_discrete(spec);
            if (!refused) play(spec, evo_bytes_span(&agent), check);
        }
    }
}

static evo_status make_graph(evo_network_header header, evo_bytes *agent) {
    return random_graph(header, &(evo_random){1}, agent);
}

static evo_status make_layers(evo_network_header header, evo_bytes *agent) {
    return random_layers(header, (const uint32_t[]){0}, &(evo_random){2}, agent);
}

static void is_first_largest(const decision *made) {
    int best = made->legal[0];
    for (int i = 1; i < made->count; i++)
        if (made->outputs[made->legal[i]] > made->outputs[best]) best = made->legal[i];
    if (made->taken != best) cr_assert_fail("took %d, not %d", made->taken, best);
}

Test(choices, networks_take_the_first_largest_legal_output) {
    play_all(make_graph, is_first_largest);
    play_all(make_layers, is_first_largest);
}

static evo_status make_idle(evo_network_header header, evo_bytes *agent) {
    (void)header;
    return evo_bytes_append(agent, &(uint32_t){EVO_AGENT_IDLE}, sizeof(uint32_t));
}

static void is_idle_or_first(const decision *made) {
    int wanted = made->legal[0];
    for (int i = 0; i < made->count; i++)
        if (made->legal[i] == made->idle) wanted = made->idle;
    if (made->taken != wanted) cr_assert_fail("took %d, not %d", made->taken, wanted);
}

Test(choices, idle_takes_the_idle_action_or_else_the_first_legal) {
    play_all(make_idle, is_idle_or_first);
}

static evo_status make_random(evo_network_header header, evo_bytes *agent) {
    (void)header;
    return evo_bytes_append(agent, &(uint32_t){EVO_AGENT_RANDOM}, sizeof(uint32_t));
}

static evo_status make_explorer(evo_network_header header, evo_bytes *agent) {
    evo_explorer_header explorer = {EVO_AGENT_EXPLORER, 1};
    EVO_TRY(evo_bytes_append(agent, &explorer, sizeof explorer));
    return make_layers(header, agent);
}

static double tallies[6][5]; /* [how many were legal][which of them was taken] */

static void tally(const decision *made) {
    int place = 0;
    while (place < made->count && made->legal[place] != made->taken) place++;
    if (place == made->count) cr_assert_fail("took %d, which is illegal", made->taken);
    tallies[made->count][place]++;
}

static void check_uniform(agent_maker *make) {
    play_all(make, tally);
    for (int count = 2; count <= 5; count++) {
        double sum = 0;
        for (int i = 0; i < count; i++) sum += tallies[count][i];
        for (int i = 0; i < count; i++)
            cr_assert_float_eq(tallies[count][i] / sum, 1. / count, 0.07);
    }
}

Test(choices, random_is_uniform_over_the_legal_options) { check_uniform(make_random); }

Test(choices, exploration_is_uniform_over_the_legal_options) { check_uniform(make_explorer); }
