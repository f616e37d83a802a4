/* A user's observations on their way to a batch's lanes. */
#include "check.h"
#include "worker/user_games/loader.h"

#include <math.h>

enum { INPUTS = 37 }; /* whole vectors and a part of one */

static int odd_input;
static float odd_value;

static float input_of(uint64_t seed, int index) { return (float)(100 * (int)seed + index); }

static void remember(const evo_setup *setup, void *state, uint64_t seed, evo_turn *turn) {
    (void)setup, (void)turn;
    *(uint64_t *)state = seed;
}

/* The episode of seed 0 has the odd value. */
static void show(const evo_setup *setup, void *state, const float *action, evo_turn *turn) {
    (void)setup, (void)action;
    uint64_t seed = *(uint64_t *)state;
    for (int i = 0; i < INPUTS; i++) turn->observation[i] = input_of(seed, i);
    if (seed == 0) turn->observation[odd_input] = odd_value;
}

static const evo_plugin TABLE = {.abi = EVO_PLUGIN_ABI,
                                 .name = "wide",
                                 .layout = {.inputs = INPUTS, .actions = 2},
                                 .state_size = sizeof(uint64_t),
                                 .reset = remember,
                                 .step = show};

static void check_step(evo_batch *batch, unsigned live) {
    const evo_game *game = batch->model->game;
    int lanes = batch->model->lanes;
    EVO_EACH_LANE (lane, live) game->reset(batch, (int)lane, &(evo_episode){.key = lane});
    batch->live = live;
    cr_assert_eq(game->step(batch), isnan(odd_value) ? 1U : 0U);
    game->observe(batch);
    EVO_EACH_LANE (lane, isnan(odd_value) ? live & ~1U : live)
        for (int i = 0; i < INPUTS; i++) {
            float expected = lane == 0 && i == odd_input ? copysignf(EVO_MAX_VALUE, odd_value)
                                                         : input_of(lane, i);
            if (batch->observation[i * lanes + lane] != expected)
                cr_assert_fail("input %d of lane %u", i, lane);
        }
}

Test(user_game, each_input_reaches_its_lane_and_is_clamped_or_breaks_the_episode) {
    const float ODD[] = {EVO_MAX_VALUE, 1.0000001e9F, -3e38F, INFINITY, -INFINITY, NAN, -NAN};
    const evo_game *game;
    evo_host.table = &TABLE;
    for (int isa = 0; evo_isa_available(isa); isa++) {
        EVO_AUTO(evo_model) model = {0};
        EVO_AUTO(evo_batch) batch = {0};
        assert_ok(evo_isa_force(evo_isa_available(isa)->name));
        assert_ok(evo_game_find("plugin", &game));
        assert_ok(evo_model_init(&model, game));
        assert_ok(evo_model_open(&model));
        assert_ok(evo_batch_init(&batch, &model));
        unsigned all = (1U << model.lanes) - 1;
        for (size_t n = 0; n < EVO_COUNT(ODD); n++)
            for (odd_input = 0, odd_value = ODD[n]; odd_input < INPUTS; odd_input++) {
                check_step(&batch, all);
                check_step(&batch, all & 5);
            }
    }
}
