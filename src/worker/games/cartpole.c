/* Gymnasium's CartPole-v1: push a cart left or right to keep its pole upright. */
#include "cart.h"
#include <evocade/lane_game.h>

#define TIME_STEP 0.02F
#define MAX_ANGLE ((float)(12 * EVO_PI / 180))
#define START_SPREAD 0.05F

enum { INPUTS = 4 };
enum { PUSH_LEFT, PUSH_RIGHT };

typedef struct game_settings {
    int max_steps;
    double gravity, cart_mass, pole_mass, half_length, force;
    /* Worked out by `open`. `push` is the force over the whole mass, `share` the pole's part. */
    float g, length, push, share;
} game_settings;

static const evo_setting SETTINGS[] = {
    EVO_INT(game_settings, max_steps, 500, 1, 1e7, "steps of 0.02 s that win an episode"),
    EVO_REAL(game_settings, gravity, 9.8, 0.1, 100, "in m/s^2"),
    EVO_REAL(game_settings, cart_mass, 1, 0.1, 100, "in kg"),
    EVO_REAL(game_settings, pole_mass, 0.1, 0.001, 10, "in kg"),
    EVO_REAL(game_settings, half_length, 0.5, 0.05, 10, "half the pole's length, in m"),
    EVO_REAL(game_settings, force, 10, 0.1, 100, "of each push, in N"),
    {0},
};

typedef struct game_state {
    float x, speed, angle, spin;
    uint32_t steps;
} game_state;

#include "plain_rules.h"

static evo_status cartpole_open(evo_model *model) {
    static const char *const NAMES[] = {"position", "velocity", "angle", "angular velocity"};
    static const char *const ACTIONS[] = {"push left", "push right"};
    game_settings *rules = model->settings;
    double mass = rules->cart_mass + rules->pole_mass;
    rules->g = (float)rules->gravity;
    rules->length = (float)rules->half_length;
    rules->push = (float)(rules->force / mass);
    rules->share = (float)(rules->pole_mass / mass);
    model->state_size = BATCH_STATE_SIZE;
    model->spec = (evo_game_spec){
        .inputs = INPUTS,
        .input_names = NAMES,
        .actions = 2,
        .action_names = ACTIONS,
        .can_win = true,
    };
    return EVO_OK;
}

static float near_zero(evo_random32 *random) {
    return (2 * evo_random32_uniform(random) - 1) * START_SPREAD;
}

static void cartpole_reset(evo_batch *batch, int lane, const evo_episode *episode) {
    evo_random32 random = evo_random32_of(episode->key);
    game_state state = {0};
    state.x = near_zero(&random);
    state.speed = near_zero(&random);
    state.angle = near_zero(&random);
    state.spin = near_zero(&random);
    set_state(batch->state, lane, &state);
}

LANE_INLINE void observe(const game_settings *rules, const game_state *state, float input[INPUTS]) {
    (void)rules;
    input[0] = state->x;
    input[1] = state->speed;
    input[2] = state->angle;
    input[3] = state->spin;
}

LANE_INLINE bool fallen(const game_state *state) {
    return (fabsf(state->x) > TRACK_END) | (fabsf(state->angle) > MAX_ANGLE);
}

LANE_INLINE bool step(const game_settings *rules, game_state *state, float action, float *reward) {
    /* The action comes last, so all that is above `push` overlaps with the network's work. */
    float sine = small_sine(state->angle), cosine = small_cosine(state->angle);
    float lever = rules->share * rules->length;
    float centrifugal = lever * state->spin * state->spin * sine;
    float inverse_inertia = 1 / (rules->length * (4.F / 3 - rules->share * cosine * cosine));
    float push = fmaf(action, 2 * rules->push, centrifugal - rules->push);
    float angular = fmaf(push, -cosine * inverse_inertia, rules->g * sine * inverse_inertia);
    float linear = fmaf(angular, -lever * cosine, push);

    state->x = fmaf(state->speed, TIME_STEP, state->x);
    state->speed = fmaf(linear, TIME_STEP, state->speed);
    state->angle = fmaf(state->spin, TIME_STEP, state->angle);
    state->spin = fmaf(angular, TIME_STEP, state->spin);
    state->steps++;
    *reward = 1;
    return fallen(state) | (state->steps == (uint32_t)rules->max_steps);
}

static void cartpole_outcome(const evo_batch *batch, int lane, evo_outcome *outcome) {
    const game_settings *rules = batch->model->settings;
    game_state state = get_state(batch->state, lane);
    outcome->score = state.steps;
    if (outcome->score == rules->max_steps && !fallen(&state))
        outcome->flags = EVO_WON | EVO_TRUNCATED;
}

static void cartpole_draw(const evo_batch *batch, int lane, evo_scene *scene) {
    const game_settings *rules = batch->model->settings;
    game_state state = get_state(batch->state, lane);
    float length = EVO_MIN(2 * rules->length, 1.45F);
    draw_cart(scene, state.x);
    draw_pole(scene, EVO_SENSOR, state.x, -MAX_ANGLE, length);
    draw_pole(scene, EVO_SENSOR, state.x, MAX_ANGLE, length);
    draw_pole(scene, EVO_PRIZE, state.x, state.angle, length);
}

/* The game has no idle action, so with no key held the pushes alternate. */
static int cartpole_action_for_keys(const evo_batch *batch, int lane, unsigned keys) {
    if (keys & EVO_KEY_LEFT) return PUSH_LEFT;
    return keys & EVO_KEY_RIGHT || get_state(batch->state, lane).steps % 2 ? PUSH_RIGHT : PUSH_LEFT;
}

const evo_game EVO_GAME(cartpole) = {
    EVO_IN_LANES,
    .name = "cartpole",
    .summary = "balance a pole on a cart, as in CartPole-v1; the score is the steps played",
    .settings = SETTINGS,
    .settings_size = sizeof(game_settings),
    .open = cartpole_open,
    .reset = cartpole_reset,
    .observe = observe_lanes,
    .step = step_lanes,
    .outcome = cartpole_outcome,
    .copy = copy_whole_state,
    .draw = cartpole_draw,
    .action_for_keys = cartpole_action_for_keys,
    .frames_per_second = 50,
};
