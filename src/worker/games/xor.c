/* Exclusive or, the customary first test of NEAT. An episode shows the four cases in turn. */
#include <evocade/lane_game.h>

enum { CASES = 4 };

typedef struct xor_state {
    vi shown;
    vf error, mistakes;
} xor_state;

static evo_status xor_open(evo_model *model) {
    static const char *const INPUTS[] = {"a", "b"};
    model->state_size = sizeof(xor_state);
    model->spec = (evo_game_spec){
        .inputs = 2,
        .input_names = INPUTS,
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
    xor_state *state = batch->state;
    state->shown[lane] = 0;
    state->error[lane] = state->mistakes[lane] = 0;
}

static void xor_observe(evo_batch *batch) {
    const xor_state *state = batch->state;
    vf *input = (vf *)batch->observation;
    input[0] = vf_from_vi(state->shown & 1);
    input[1] = vf_from_vi(state->shown >> 1 & 1);
}

static unsigned xor_step(evo_batch *batch) {
    xor_state *state = batch->state;
    vf truth = vf_from_vi((state->shown ^ state->shown >> 1) & 1);
    vf miss = vf_abs(*(vf *)batch->action - truth);
    state->error += miss * miss;
    state->mistakes += vf_select(vf_less(miss, vf_of(0.5F)), vf_of(0), vf_of(1));
    *(vf *)batch->reward = 1 - miss * miss;
    state->shown = (state->shown + 1) & (2 * CASES - 1);
    return vmask_bits(vi_equal(state->shown, vi_of(CASES)));
}

static void xor_outcome(const evo_batch *batch, int lane, evo_outcome *outcome) {
    const xor_state *state = batch->state;
    outcome->score = (float)state->shown[lane] - state->error[lane];
    if (state->shown[lane] == CASES && state->mistakes[lane] == 0) outcome->flags = EVO_WON;
}

const evo_game EVO_GAME(xor) = {
    EVO_IN_LANES,
    .name = "xor",
    .summary = "exclusive or; the score is 4 less the squared error over the four cases",
    .open = xor_open,
    .reset = xor_reset,
    .observe = xor_observe,
    .step = xor_step,
    .outcome = xor_outcome,
    .copy = copy_whole_state,
};
