/* Catch falling fruit with a basket, until one is missed. It is written in lanes by hand: each
 * variable holds one value for each of several episodes. */
#include <evocade/lane_game.h>

enum { STAY, LEFT, RIGHT };

typedef struct rules {
    int fruits;
    double reach;
} rules;

static const evo_setting SETTINGS[] = {
    EVO_INT(rules, fruits, 50, 1, 1000, "how many win the game"),
    EVO_REAL(rules, reach, 0.1, 0.02, 1, "half the basket's width; the field is 2 wide"),
    {0},
};

typedef struct state {
    vf basket, x, height, drift;
    vi caught;
    vrandom random;
} state;

static evo_status catch_open(evo_model *model) {
    static const char *const INPUTS[] = {"basket", "fruit", "height", "drift"};
    static const char *const ACTIONS[] = {"stay", "left", "right"};
    model->state_size = sizeof(state);
    model->spec = (evo_game_spec){
        .inputs = 4, .input_names = INPUTS, .actions = 3, .action_names = ACTIONS, .can_win = true};
    return EVO_OK;
}

/* Only the chosen lanes draw, so that no episode's chance depends on another's. */
static void drop_fruit(state *s, vmask chosen) {
    s->x = vf_select(chosen, vrandom_uniform(&s->random, chosen) - 0.5F, s->x);
    s->drift = vf_select(chosen, vrandom_uniform(&s->random, chosen) - 0.5F, s->drift);
    s->height = vf_select(chosen, vf_of(1), s->height);
}

static void catch_reset(evo_batch *batch, int lane, const evo_episode *episode) {
    state *s = batch->state;
    vrandom_set(&s->random, lane, evo_random32_of(episode->key));
    s->basket[lane] = 0;
    s->caught[lane] = 0;
    drop_fruit(s, vmask_of_bits(1U << lane));
}

static void catch_observe(evo_batch *batch) {
    const state *s = batch->state;
    vf *inputs = (vf *)batch->observation;
    inputs[0] = s->basket, inputs[1] = s->x, inputs[2] = s->height, inputs[3] = s->drift;
}

static unsigned catch_step(evo_batch *batch) {
    const rules *r = batch->model->settings;
    state *s = batch->state;
    vf action = vf_load(batch->action);
    vf move = vf_select(vf_equal(action, vf_of(LEFT)), vf_of(-1), vf_of(0)) +
              vf_select(vf_equal(action, vf_of(RIGHT)), vf_of(1), vf_of(0));
    s->basket = vf_clamp(s->basket + 0.07F * move, -1, 1);
    s->x += s->drift / 32;
    s->height -= 1.F / 32;

    vmask landed = vf_at_most(s->height, vf_of(0));
    vmask caught = landed & vf_at_most(vf_abs(s->x - s->basket), vf_of((float)r->reach));
    s->caught = vi_select(caught, s->caught + 1, s->caught);
    vf_store(batch->reward, vf_select(caught, vf_of(1), vf_of(0)));
    if (vmask_bits(caught)) drop_fruit(s, caught);
    return vmask_bits((landed ^ caught) | vi_equal(s->caught, vi_of(r->fruits)));
}

static void catch_outcome(const evo_batch *batch, int lane, evo_outcome *outcome) {
    const rules *r = batch->model->settings;
    const state *s = batch->state;
    outcome->score = s->caught[lane];
    if (s->caught[lane] == r->fruits) outcome->flags = EVO_WON;
}

static void catch_draw(const evo_batch *batch, int lane, evo_scene *scene) {
    const rules *r = batch->model->settings;
    const state *s = batch->state;
    float reach = (float)r->reach;
    scene->width = 2, scene->height = 1.1F;
    evo_draw(scene, EVO_BOX, EVO_PLAYER, 1 + s->basket[lane] - reach, 1, 2 * reach, 0.05F);
    evo_draw(scene, EVO_CIRCLE, EVO_PRIZE, 1 + s->x[lane], 1 - s->height[lane], 0.03F, 0);
}

const evo_game EVO_GAME(catch) = {
    EVO_IN_LANES,
    .name = "catch",
    .settings = SETTINGS,
    .settings_size = sizeof(rules),
    .open = catch_open,
    .reset = catch_reset,
    .observe = catch_observe,
    .step = catch_step,
    .outcome = catch_outcome,
    .copy = copy_whole_state,
    .draw = catch_draw,
};
