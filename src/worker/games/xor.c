/* Exclusive or, the customary first test of NEAT. An episode shows the four cases in turn. */
#include <evocade/lane_game.h>

enum { CASES = 4, INPUTS = 2 };

typedef struct game_state {
    unsigned shown, mistakes;
    float error;
} game_state;

#include "plain_rules.h"

static evo_status xor_open(evo_model *model) {
    static const char *const NAMES[] = {"a", "b"};
    model->state_size = BATCH_STATE_SIZE;
    model->spec = (evo_game_spec){
        .inputs = INPUTS,
        .input_names = NAMES,
        .controls = 1,
        .control = {{"a xor b", 0, 0, 1}},
        .can_win = true,
        .deterministic = true,
        .exam_episodes = 1,
    };
    return EVO_OK;
}

static void xor_reset(evo_batch *batch, int lane, const evo_episode *episode) {
    (void)episode;
    set_state(batch->state, lane, &(game_state){0});
}

LANE_INLINE void observe(const game_settings *rules, const game_state *state, float input[INPUTS]) {
    (void)rules;
    input[0] = (float)(state->shown & 1);
    input[1] = (float)(state->shown >> 1 & 1);
}

LANE_INLINE bool step(const game_settings *rules, game_state *state, float action, float *reward) {
    (void)rules;
    int a = state->shown & 1, b = state->shown >> 1 & 1;
    float miss = fabsf(action - (float)(a ^ b));
    state->error += miss * miss;
    state->mistakes += !(miss < 0.5F);
    *reward = 1 - miss * miss;
    return ++state->shown == CASES;
}

static void xor_outcome(const evo_batch *batch, int lane, evo_outcome *outcome) {
    game_state state = get_state(batch->state, lane);
    outcome->score = (float)state.shown - state.error;
    if (state.shown == CASES && state.mistakes == 0) outcome->flags = EVO_WON;
}

const evo_game EVO_GAME(xor) = {
    EVO_IN_LANES,
    .name = "xor",
    .summary = "exclusive or; the score is 4 less the squared error over the four cases",
    .open = xor_open,
    .reset = xor_reset,
    .observe = observe_lanes,
    .step = step_lanes,
    .outcome = xor_outcome,
    .copy = copy_whole_state,
};
