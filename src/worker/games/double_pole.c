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
enum { X, SPEED, LONG_ANGLE, LONG_SPIN, SHORT_ANGLE, SHORT_SPIN, VARIABLES };
enum { POLES = 2, BLIND_STEPS = 1000, WOBBLE_STEPS = 100, STARTS = 625, STARTS_TO_PASS = 200 };

typedef struct pole {
    float mass, half_length;
    float drag;     /* friction / (mass * half_length) */
    float response; /* -0.75 / half_length */
} pole;

typedef struct poles_settings {
    bool velocities;
    int solved_steps;
    double start_angle, short_pole;
    pole poles[POLES]; /* worked out by `open` */
} poles_settings;

static const evo_setting SETTINGS[] = {
    EVO_BOOL(poles_settings, velocities, true,
             "whether the three rates are inputs; without them a network needs memory"),
    EVO_INT(poles_settings, solved_steps, 100000, BLIND_STEPS, 1e7,
            "steps of 0.02 s that the poles must stay up for the problem to be solved"),
    EVO_REAL(poles_settings, start_angle, 0.07, -0.6, 0.6, "of the long pole, in radians"),
    EVO_REAL(poles_settings, short_pole, 0.1, 0.05, 1,
             "the short pole's length and mass, as a share of the long one's"),
    {0},
};

typedef struct poles_state {
    vf now[VARIABLES];
    vu steps, last_step;
    vf wobble[WOBBLE_STEPS]; /* of the latest steps, at step % WOBBLE_STEPS; without velocities */
} poles_state;

static evo_status poles_open(evo_model *model) {
    static const char *const INPUTS[] = {"position",       "velocity",         "long pole angle",
                                         "long pole rate", "short pole angle", "short pole rate"};
    static const char *const BLIND_INPUTS[] = {"position", "long pole angle", "short pole angle"};
    poles_settings *rules = model->settings;
    for (int i = 0; i < POLES; i++) {
        float scale = i ? (float)rules->short_pole : 1;
        float mass = LONG_MASS * scale, length = LONG_HALF_LENGTH * scale;
        rules->poles[i] = (pole){mass, length, FRICTION / (mass * length), -0.75F / length};
    }
    model->state_size = rules->velocities ? offsetof(poles_state, wobble) : sizeof(poles_state);
    model->spec = (evo_game_spec){
        .inputs = rules->velocities ? VARIABLES : VARIABLES / 2,
        .input_names = rules->velocities ? INPUTS : BLIND_INPUTS,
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
    const poles_settings *rules = batch->model->settings;
    poles_state *state = batch->state;
    bool exam = episode->purpose == EVO_EXAM, on_grid = exam && episode->index > 0;

    for (int i = 0; i < VARIABLES; i++) state->now[i][lane] = 0;
    state->now[LONG_ANGLE][lane] = (float)rules->start_angle;
    if (on_grid)
        for (uint32_t i = 0, digits = episode->index - 1; i <= LONG_SPIN; i++, digits /= 5)
            state->now[i][lane] = REACH[i] * GRID[digits % 5];
    state->steps[lane] = 0;
    state->last_step[lane] =
        !on_grid && (exam || rules->velocities) ? rules->solved_steps : BLIND_STEPS;
}

static bool poles_passed(const evo_model *model, const bool *won) {
    const poles_settings *rules = model->settings;
    int wins = 0;
    for (int n = 1; !rules->velocities && n <= STARTS; n++) wins += won[n];
    return won[0] && (rules->velocities || wins >= STARTS_TO_PASS);
}

static void poles_observe(evo_batch *batch) {
    static const float SCALES[] = {1 / 4.8F, 0.5F, 1 / 0.52F, 0.5F, 1 / 0.52F, 0.5F};
    const poles_settings *rules = batch->model->settings;
    const poles_state *state = batch->state;
    vf *input = (vf *)batch->observation;
    for (int i = 0; i < VARIABLES; i += rules->velocities ? 1 : 2)
        *input++ = state->now[i] * SCALES[i];
}

/* The equations of motion: the rate of change of each variable. */
LANE_INLINE void derive(const pole *poles, const vf *at, vf force, vf *rate) {
    vf mass = vf_of(1), cosine[POLES], torque[POLES]; /* the cart weighs 1 kg */
    for (int i = 0; i < POLES; i++) {
        const pole *p = &poles[i];
        vf spin = at[LONG_SPIN + 2 * i], sine;
        vf_sincos_small(at[LONG_ANGLE + 2 * i], &sine, &cosine[i]);
        torque[i] = vf_fma(sine, vf_of(GRAVITY), p->drag * spin);
        vf coupling = 0.75F * p->mass * cosine[i];
        force += vf_fma(coupling, torque[i], p->mass * p->half_length * spin * spin * sine);
        mass = vf_fma(-coupling, cosine[i], mass + p->mass);
    }
    rate[SPEED] = force / mass;
    for (int i = 0; i < POLES; i++)
        rate[LONG_SPIN + 2 * i] = poles[i].response * vf_fma(rate[SPEED], cosine[i], torque[i]);
    for (int i = 0; i < VARIABLES; i += 2) rate[i] = at[i + 1];
}

LANE_INLINE void runge_kutta(const pole *poles, vf *now, vf force) {
    static const float AHEAD[] = {0.5F, 0.5F, 1, 0}, WEIGHTS[] = {1, 2, 2, 1};
    vf at[VARIABLES], rate[VARIABLES], sum[VARIABLES] = {0};
    memcpy(at, now, sizeof at);
#pragma GCC unroll 4
    for (int stage = 0; stage < 4; stage++) {
        derive(poles, at, force, rate);
        for (int i = 0; i < VARIABLES; i++) {
            sum[i] = vf_fma(rate[i], vf_of(WEIGHTS[stage]), sum[i]);
            at[i] = vf_fma(rate[i], vf_of(AHEAD[stage] * TIME_STEP), now[i]);
        }
    }
    for (int i = 0; i < VARIABLES; i++) now[i] = vf_fma(sum[i], vf_of(TIME_STEP / 6), now[i]);
}

LANE_INLINE unsigned fallen(const poles_state *state) {
    const vf *now = state->now;
    return vmask_bits(vf_less(vf_of(TRACK_END), vf_abs(now[X])) |
                      vf_less(vf_of(MAX_ANGLE), vf_abs(now[LONG_ANGLE])) |
                      vf_less(vf_of(MAX_ANGLE), vf_abs(now[SHORT_ANGLE])));
}

static unsigned poles_step(evo_batch *batch) {
    const poles_settings *rules = batch->model->settings;
    poles_state *state = batch->state;
    vf *now = state->now;

    for (int half = 0; half < 2; half++) runge_kutta(rules->poles, now, *(vf *)batch->action);
    /* A good controller would bring the variables down to denormals, which are slow. */
    for (int i = 0; i < VARIABLES; i++)
        now[i] = vf_select(vf_less(vf_abs(now[i]), vf_of(1e-9F)), vf_of(0), now[i]);

    if (!rules->velocities) {
        vf wobble = vf_of(0);
        for (int i = 0; i <= LONG_SPIN; i++) wobble += vf_abs(now[i]);
        EVO_EACH_LANE (lane, batch->live)
            state->wobble[state->steps[lane] % WOBBLE_STEPS][lane] = wobble[lane];
    }
    state->steps += 1;
    *(vf *)batch->reward = vf_of(1);
    return fallen(state) | vmask_bits(vi_equal((vi)state->steps, (vi)state->last_step));
}

/* Mostly a reward for stillness, so that jiggling the poles upright scores little. */
static double blind_fitness(const poles_state *state, int lane) {
    double lasted = (double)state->steps[lane] / state->last_step[lane], wobble = 0;
    if (state->steps[lane] < WOBBLE_STEPS) return 0.1 * lasted;
    for (int i = 0; i < WOBBLE_STEPS; i++) wobble += state->wobble[i][lane];
    return 0.1 * lasted + 0.9 * 0.75 / EVO_MAX(wobble, 1e-9);
}

static void poles_outcome(const evo_batch *batch, int lane, evo_outcome *outcome) {
    const poles_settings *rules = batch->model->settings;
    const poles_state *state = batch->state;
    outcome->score = rules->velocities ? state->steps[lane] : blind_fitness(state, lane);
    if (state->steps[lane] == state->last_step[lane] && !(fallen(state) >> lane & 1))
        outcome->flags = EVO_WON | EVO_TRUNCATED;
}

/* The hinges are drawn apart and the short pole longer than it is, so that both can be seen. */
static void poles_draw(const evo_batch *batch, int lane, evo_scene *scene) {
    const poles_settings *rules = batch->model->settings;
    const poles_state *state = batch->state;
    draw_cart(scene, state->now[X][lane]);
    for (int i = 0; i < POLES; i++) {
        float hinge = state->now[X][lane] + (i ? 0.13F : -0.13F);
        float length = EVO_MAX(2 * rules->poles[i].half_length, 0.3F);
        draw_pole(scene, EVO_SENSOR, hinge, 0, length);
        draw_pole(scene, EVO_PRIZE, hinge, state->now[LONG_ANGLE + 2 * i][lane], length);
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
    .settings_size = sizeof(poles_settings),
    .open = poles_open,
    .reset = poles_reset,
    .observe = poles_observe,
    .step = poles_step,
    .outcome = poles_outcome,
    .copy = copy_whole_state,
    .passed = poles_passed,
    .draw = poles_draw,
    .action_for_keys = poles_action_for_keys,
    .frames_per_second = 50,
};
