/* Gymnasium's CartPole-v1: push a cart left or right to keep its pole upright. */
#include "cart.h"
#include <evocade/lane_game.h>

#define TIME_STEP 0.02F
#define MAX_ANGLE ((float)(12 * EVO_PI / 180))
#define START_SPREAD 0.05F

enum { X, SPEED, ANGLE, SPIN, VARIABLES };
enum { PUSH_LEFT, PUSH_RIGHT };

typedef struct cartpole_settings {
    int max_steps;
    double gravity, cart_mass, pole_mass, half_length, force;
    /* Worked out by `open`. `push` is the force over the whole mass, `share` the pole's part. */
    float g, length, push, share;
} cartpole_settings;

static const evo_setting SETTINGS[] = {
    EVO_INT(cartpole_settings, max_steps, 500, 1, 1e7, "steps of 0.02 s that win an episode"),
    EVO_REAL(cartpole_settings, gravity, 9.8, 0.1, 100, "in m/s^2"),
    EVO_REAL(cartpole_settings, cart_mass, 1, 0.1, 100, "in kg"),
    EVO_REAL(cartpole_settings, pole_mass, 0.1, 0.001, 10, "in kg"),
    EVO_REAL(cartpole_settings, half_length, 0.5, 0.05, 10, "half the pole's length, in m"),
    EVO_REAL(cartpole_settings, force, 10, 0.1, 100, "of each push, in N"),
    {0},
};

typedef struct cartpole_state {
    vf now[VARIABLES];
    vu steps;
} cartpole_state;

static evo_status cartpole_open(evo_model *model) {
    static const char *const INPUTS[] = {"position", "velocity", "angle", "angular velocity"};
    static const char *const ACTIONS[] = {"push left", "push right"};
    cartpole_settings *rules = model->settings;
    double mass = rules->cart_mass + rules->pole_mass;
    rules->g = (float)rules->gravity;
    rules->length = (float)rules->half_length;
    rules->push = (float)(rules->force / mass);
    rules->share = (float)(rules->pole_mass / mass);
    model->state_size = sizeof(cartpole_state);
    model->spec = (evo_game_spec){
        .inputs = VARIABLES,
        .input_names = INPUTS,
        .actions = 2,
        .action_names = ACTIONS,
        .can_win = true,
    };
    return EVO_OK;
}

static void cartpole_reset(evo_batch *batch, int lane, const evo_episode *episode) {
    cartpole_state *state = batch->state;
    evo_random32 random = evo_random32_of(episode->key);
    for (int i = 0; i < VARIABLES; i++)
        state->now[i][lane] = (2 * evo_random32_uniform(&random) - 1) * START_SPREAD;
    state->steps[lane] = 0;
}

static void cartpole_observe(evo_batch *batch) {
    const cartpole_state *state = batch->state;
    for (int i = 0; i < VARIABLES; i++) ((vf *)batch->observation)[i] = state->now[i];
}

LANE_INLINE unsigned fallen(const cartpole_state *state) {
    return vmask_bits(vf_less(vf_of(TRACK_END), vf_abs(state->now[X])) |
                      vf_less(vf_of(MAX_ANGLE), vf_abs(state->now[ANGLE])));
}

static unsigned cartpole_step(evo_batch *batch) {
    const cartpole_settings *rules = batch->model->settings;
    cartpole_state *state = batch->state;
    vf *now = state->now, sine, cosine;

    /* The action comes last, so all that is above `push` overlaps with the network's work. */
    vf_sincos_small(now[ANGLE], &sine, &cosine);
    float lever = rules->share * rules->length;
    vf centrifugal = lever * now[SPIN] * now[SPIN] * sine;
    vf inverse_inertia = 1 / (rules->length * (4.F / 3 - rules->share * cosine * cosine));
    vf push = vf_fma(*(vf *)batch->action, vf_of(2 * rules->push), centrifugal - rules->push);
    vf angular = vf_fma(push, -cosine * inverse_inertia, rules->g * sine * inverse_inertia);
    vf linear = vf_fma(angular, -lever * cosine, push);

    now[X] = vf_fma(now[SPEED], vf_of(TIME_STEP), now[X]);
    now[SPEED] = vf_fma(linear, vf_of(TIME_STEP), now[SPEED]);
    now[ANGLE] = vf_fma(now[SPIN], vf_of(TIME_STEP), now[ANGLE]);
    now[SPIN] = vf_fma(angular, vf_of(TIME_STEP), now[SPIN]);
    state->steps += 1;
    *(vf *)batch->reward = vf_of(1);
    return fallen(state) | vmask_bits(vi_equal((vi)state->steps, vi_of(rules->max_steps)));
}

static void cartpole_outcome(const evo_batch *batch, int lane, evo_outcome *outcome) {
    const cartpole_settings *rules = batch->model->settings;
    const cartpole_state *state = batch->state;
    outcome->score = state->steps[lane];
    if (outcome->score == rules->max_steps && !(fallen(state) >> lane & 1))
        outcome->flags = EVO_WON | EVO_TRUNCATED;
}

static void cartpole_draw(const evo_batch *batch, int lane, evo_scene *scene) {
    const cartpole_settings *rules = batch->model->settings;
    const cartpole_state *state = batch->state;
    float x = state->now[X][lane], length = EVO_MIN(2 * rules->length, 1.45F);
    draw_cart(scene, x);
    draw_pole(scene, EVO_SENSOR, x, -MAX_ANGLE, length);
    draw_pole(scene, EVO_SENSOR, x, MAX_ANGLE, length);
    draw_pole(scene, EVO_PRIZE, x, state->now[ANGLE][lane], length);
}

/* The game has no idle action, so with no key held the pushes alternate. */
static int cartpole_action_for_keys(const evo_batch *batch, int lane, unsigned keys) {
    const cartpole_state *state = batch->state;
    if (keys & EVO_KEY_LEFT) return PUSH_LEFT;
    return keys & EVO_KEY_RIGHT || state->steps[lane] % 2 ? PUSH_RIGHT : PUSH_LEFT;
}

const evo_game EVO_GAME(cartpole) = {
    EVO_IN_LANES,
    .name = "cartpole",
    .summary = "balance a pole on a cart, as in CartPole-v1; the score is the steps played",
    .settings = SETTINGS,
    .settings_size = sizeof(cartpole_settings),
    .open = cartpole_open,
    .reset = cartpole_reset,
    .observe = cartpole_observe,
    .step = cartpole_step,
    .outcome = cartpole_outcome,
    .copy = copy_whole_state,
    .draw = cartpole_draw,
    .action_for_keys = cartpole_action_for_keys,
    .frames_per_second = 50,
};
