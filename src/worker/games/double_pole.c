/* Two poles of different lengths on one cart (Wieland 1991). Without velocities, the fitness and
 * the success test are those of Gruau, Whitley and Pyeatt (1996). */
#include "cart.h"
#include <evocade/lane_game.h>

#define GRAVITY (-9.8F)
#define FRICTION 2e-6F
#define MAX_FORCE 10
#define MAX_ANGLE ((float)(36 * EVO_PI / 180))
#define LONG_MASS 0.1F
#define LONG_HALF_LENGTH 0.5F
#define TIME_STEP 0.01F

/* Each quantity is followed by its rate. */
enum { X, SPEED, LONG_ANGLE, LONG_SPIN, SHORT_ANGLE, SHORT_SPIN, VARIABLES, INPUTS = VARIABLES };
enum { POLES = 2, BLIND_STEPS = 1000, WOBBLE_STEPS = 100, STARTS = 625, STARTS_TO_PASS = 200 };

typedef struct pole {
    float mass, half_length;
    float drag;     /* friction / (mass * half_length) */
    float response; /* -0.75 / half_length */
} pole;

typedef struct game_settings {
    bool velocities;
    int solved_steps;
    double start_angle, short_pole;
    pole poles[POLES]; /* worked out by `open` */
} game_settings;

static const evo_setting SETTINGS[] = {
    EVO_BOOL(game_settings, velocities, true,
             "whether the three rates are inputs; without them a network needs memory"),
    EVO_INT(game_settings, solved_steps, 100000, BLIND_STEPS, 1e7,
            "steps of 0.02 s that the poles must stay up for the problem to be solved"),
    EVO_REAL(game_settings, start_angle, 0.07, -0.6, 0.6, "of the long pole, in radians"),
    EVO_REAL(game_settings, short_pole, 0.1, 0.05, 1,
             "the short pole's length and mass, as a share of the long one's"),
    {0},
};

typedef struct game_state {
    float now[VARIABLES];
    uint32_t steps, last_step;
} game_state;

#include "plain_rules.h"

/* Without velocities, the wobble of each of the latest steps follows the batch's state. */
static float *wobble_at(const evo_batch *batch, int lane, uint32_t steps) {
    return (float *)batch->state + (STATE_WORDS + steps % WOBBLE_STEPS) * LANES + lane;
}

static evo_status poles_open(evo_model *model) {
    static const char *const NAMES[] = {"position",       "velocity",         "long pole angle",
                                        "long pole rate", "short pole angle", "short pole rate"};
    static const char *const BLIND_NAMES[] = {"position", "long pole angle", "short pole angle"};
    game_settings *rules = model->settings;
    for (int i = 0; i < POLES; i++) {
        float scale = i ? (float)rules->short_pole : 1;
        float mass = LONG_MASS * scale, length = LONG_HALF_LENGTH * scale;
        rules->poles[i] = (pole){mass, length, FRICTION / (mass * length), -0.75F / length};
    }
    model->state_size =
        BATCH_STATE_SIZE + (rules->velocities ? 0 : WOBBLE_STEPS * LANES * sizeof(float));
    model->spec = (evo_game_spec){
        .inputs = rules->velocities ? VARIABLES : VARIABLES / 2,
        .input_names = rules->velocities ? NAMES : BLIND_NAMES,
        .controls = 1,
        .control = {{"force", 0, -MAX_FORCE, MAX_FORCE}},
        .can_win = true,
        .deterministic = true,
        .exam_episodes = rules->velocities ? 1 : 1 + STARTS,
    };
    return EVO_OK;
}

/* The exam is the long balance from the usual start and then, without velocities, a grid of other
 * starts: five values each of the cart's and the long pole's variables. */
static void poles_reset(evo_batch *batch, int lane, const evo_episode *episode) {
    static const float REACH[] = {2.16F, 1.35F, 0.0628F, 0.1501F};
    static const float GRID[] = {-0.9F, -0.5F, 0, 0.5F, 0.9F};
    const game_settings *rules = batch->model->settings;
    bool exam = episode->purpose == EVO_EXAM, on_grid = exam && episode->index > 0;

    game_state state = {.now[LONG_ANGLE] = (float)rules->start_angle};
    if (on_grid)
        for (uint32_t i = 0, digits = episode->index - 1; i <= LONG_SPIN; i++, digits /= 5)
            state.now[i] = REACH[i] * GRID[digits % 5];
    state.last_step = !on_grid && (exam || rules->velocities) ? rules->solved_steps : BLIND_STEPS;
    set_state(batch->state, lane, &state);
}

static bool poles_passed(const evo_model *model, const bool *won) {
    const game_settings *rules = model->settings;
    int wins = 0;
    for (int n = 1; !rules->velocities && n <= STARTS; n++) wins += won[n];
    return won[0] && (rules->velocities || wins >= STARTS_TO_PASS);
}

LANE_INLINE void observe(const game_settings *rules, const game_state *state, float input[INPUTS]) {
    static const float SCALES[] = {1 / 4.8F, 0.5F, 1 / 0.52F, 0.5F, 1 / 0.52F, 0.5F};
    UNROLLED
    for (int i = 0; i < VARIABLES; i++) input[i] = state->now[i] * SCALES[i];
    if (rules->velocities) return;
    input[1] = input[LONG_ANGLE];
    input[2] = input[SHORT_ANGLE];
}

/* The equations of motion: the rate of change of each variable. */
LANE_INLINE void derive(const pole *poles, const float *at, float force, float *rate) {
    float mass = 1, cosine[POLES], torque[POLES]; /* the cart weighs 1 kg */
    UNROLLED
    for (int i = 0; i < POLES; i++) {
        const pole *p = &poles[i];
        float spin = at[LONG_SPIN + 2 * i], sine = small_sine(at[LONG_ANGLE + 2 * i]);
        cosine[i] = small_cosine(at[LONG_ANGLE + 2 * i]);
        torque[i] = fmaf(sine, GRAVITY, p->drag * spin);
        float coupling = 0.75F * p->mass * cosine[i];
        force += fmaf(coupling, torque[i], p->mass * p->half_length * spin * spin * sine);
        mass = fmaf(-coupling, cosine[i], mass + p->mass);
    }
    rate[SPEED] = force / mass;
    UNROLLED
    for (int i = 0; i < POLES; i++)
        rate[LONG_SPIN + 2 * i] = poles[i].response * fmaf(rate[SPEED], cosine[i], torque[i]);
    UNROLLED
    for (int i = 0; i < VARIABLES; i += 2) rate[i] = at[i + 1];
}

LANE_INLINE void runge_kutta(const pole *poles, float *now, float force) {
    static const float AHEAD[] = {0.5F, 0.5F, 1, 0}, WEIGHTS[] = {1, 2, 2, 1};
    float at[VARIABLES], rate[VARIABLES], sum[VARIABLES] = {0};
    memcpy(at, now, sizeof at);
#pragma GCC unroll 4
    for (int stage = 0; stage < 4; stage++) {
        derive(poles, at, force, rate);
        UNROLLED
        for (int i = 0; i < VARIABLES; i++) {
            sum[i] = fmaf(rate[i], WEIGHTS[stage], sum[i]);
            at[i] = fmaf(rate[i], AHEAD[stage] * TIME_STEP, now[i]);
        }
    }
    UNROLLED
    for (int i = 0; i < VARIABLES; i++) now[i] = fmaf(sum[i], TIME_STEP / 6, now[i]);
}

LANE_INLINE bool fallen(const game_state *state) {
    return (fabsf(state->now[X]) > TRACK_END) | (fabsf(state->now[LONG_ANGLE]) > MAX_ANGLE) |
           (fabsf(state->now[SHORT_ANGLE]) > MAX_ANGLE);
}

LANE_INLINE bool step(const game_settings *rules, game_state *state, float action, float *reward) {
    runge_kutta(rules->poles, state->now, action);
    runge_kutta(rules->poles, state->now, action);
    state->steps++;
    bool over = fallen(state) | (state->steps == state->last_step);
    /* A good controller would bring the variables down to denormals, which are slow. */
    UNROLLED
    for (int i = 0; i < VARIABLES; i++)
        if (fabsf(state->now[i]) < 1e-9F) state->now[i] = 0;
    *reward = 1;
    return over;
}

/* The wobble is noted apart, since a store at an index that varies would not vectorise. */
static unsigned poles_step(evo_batch *batch) {
    const game_settings *rules = batch->model->settings;
    unsigned ended = step_lanes(batch);
    if (rules->velocities) return ended;
    EVO_EACH_LANE (lane, batch->live) {
        game_state state = get_state(batch->state, lane);
        float wobble = 0;
        for (int i = 0; i <= LONG_SPIN; i++) wobble += fabsf(state.now[i]);
        *wobble_at(batch, lane, state.steps - 1) = wobble;
    }
    return ended;
}

/* Mostly a reward for stillness, so that jiggling the poles upright scores little. */
static double blind_fitness(const evo_batch *batch, int lane) {
    game_state state = get_state(batch->state, lane);
    double lasted = (double)state.steps / state.last_step, wobble = 0;
    if (state.steps < WOBBLE_STEPS) return 0.1 * lasted;
    for (int i = 0; i < WOBBLE_STEPS; i++) wobble += *wobble_at(batch, lane, i);
    return 0.1 * lasted + 0.9 * 0.75 / EVO_MAX(wobble, 1e-9);
}

static void poles_outcome(const evo_batch *batch, int lane, evo_outcome *outcome) {
    const game_settings *rules = batch->model->settings;
    game_state state = get_state(batch->state, lane);
    outcome->score = rules->velocities ? state.steps : blind_fitness(batch, lane);
    if (state.steps == state.last_step && !fallen(&state)) outcome->flags = EVO_WON | EVO_TRUNCATED;
}

/* The hinges are drawn apart and the short pole longer than it is, so that both can be seen. */
static void poles_draw(const evo_batch *batch, int lane, evo_scene *scene) {
    const game_settings *rules = batch->model->settings;
    game_state state = get_state(batch->state, lane);
    draw_cart(scene, state.now[X]);
    for (int i = 0; i < POLES; i++) {
        float hinge = state.now[X] + (i ? 0.13F : -0.13F);
        float length = EVO_MAX(2 * rules->poles[i].half_length, 0.3F);
        draw_pole(scene, EVO_SENSOR, hinge, 0, length);
        draw_pole(scene, EVO_PRIZE, hinge, state.now[LONG_ANGLE + 2 * i], length);
    }
}

/* The action is the force itself. */
static int poles_action_for_keys(const evo_batch *batch, int lane, unsigned keys) {
    (void)batch, (void)lane;
    return keys & EVO_KEY_LEFT ? -MAX_FORCE : keys & EVO_KEY_RIGHT ? MAX_FORCE : 0;
}

const evo_game EVO_GAME(double_pole) = {
    EVO_IN_LANES,
    .name = "double-pole",
    .summary = "balance two poles on one cart, with or without seeing the velocities",
    .settings = SETTINGS,
    .settings_size = sizeof(game_settings),
    .open = poles_open,
    .reset = poles_reset,
    .observe = observe_lanes,
    .step = poles_step,
    .outcome = poles_outcome,
    .copy = copy_whole_state,
    .passed = poles_passed,
    .draw = poles_draw,
    .action_for_keys = poles_action_for_keys,
    .frames_per_second = 50,
};
