/* Asteroids: keep a ship clear of ever more rocks on a torus. The score is ticks survived. */
#include "gun.h"
#include "sensors.h"
#include "spawner.h"
#include "view.h"

enum { TOP_SPEED = 5, REWARD_A_ROCK = 20, MOST_ROCKS = 20000 };
#define THRUST 0.2F
#define DRAG 0.98F
#define TURN_SINE 0.09983342F /* of 0.1 radians */
#define TURN_COSINE 0.99500417F

static const char *const RULES[] = {"default", "classic", NULL};

static const evo_setting SETTINGS[] = {
    EVO_CHOICE(asteroids_settings, rules, DEFAULT_RULES, RULES,
               "classic: rocks may appear on the ship, nothing is seen or hit across an edge, and "
               "sensors measure between centres"),
    EVO_INT(asteroids_settings, max_steps, 3000, 1, 1e6, "an episode that lasts this long is won"),
    EVO_INT(asteroids_settings, rocks, 5, 0, 1000, "rocks at the start"),
    EVO_REAL(asteroids_settings, spawn_chance, 0.01, 0, 1, "the chance of a new rock in each tick"),
    EVO_REAL(asteroids_settings, min_speed, 1, 0, 50, "of a rock, in pixels a tick"),
    EVO_REAL(asteroids_settings, max_speed, 3, 0, 50, "of a rock, in pixels a tick"),
    EVO_REAL(asteroids_settings, min_radius, 20, 1, LARGEST_RADIUS, "of a rock, in pixels"),
    EVO_REAL(asteroids_settings, max_radius, 50, 1, LARGEST_RADIUS, "of a rock, in pixels"),
    EVO_BOOL(asteroids_settings, closing_speed, false,
             "eight more inputs: how fast each sector's nearest rock closes in"),
    EVO_BOOL(asteroids_settings, shooting, false,
             "the ship has a gun, and rocks destroyed are a second objective"),
    {0},
};

static evo_status asteroids_open(evo_model *model) {
    static const char *const INPUTS[] = {
        "gap ahead",      "gap ahead right",     "gap right",     "gap behind right",
        "gap behind",     "gap behind left",     "gap left",      "gap ahead left",
        "closing ahead",  "closing ahead right", "closing right", "closing behind right",
        "closing behind", "closing behind left", "closing left",  "closing ahead left"};
    static const char *const ACTIONS[] = {"left",
                                          "right",
                                          "coast",
                                          "left, thrust",
                                          "right, thrust",
                                          "thrust",
                                          "left, fire",
                                          "right, fire",
                                          "fire",
                                          "left, thrust, fire",
                                          "right, thrust, fire",
                                          "thrust, fire"};
    const asteroids_settings *settings = model->settings;
    if (settings->min_speed > settings->max_speed || settings->min_radius > settings->max_radius)
        return evo_fail(EVO_BAD_INPUT, "game.min_speed and game.min_radius must not be above "
                                       "game.max_speed and game.max_radius");

    /* Ten standard deviations above the mean. The largest rock ends as eight fragments. */
    double spawned = settings->spawn_chance * settings->max_steps;
    double capacity =
        (settings->rocks + spawned + 10 * sqrt(spawned) + 16) * (settings->shooting ? 8 : 1);
    if (capacity > MOST_ROCKS)
        return evo_fail(
            EVO_BAD_INPUT,
            "game.spawn_chance and game.max_steps need room for %.0f rocks; the limit is %d",
            capacity, MOST_ROCKS);
    model->state_size = sizeof(world) + (size_t)capacity * sizeof(rock);
    model->shape = (evo_game_shape){
        .inputs = settings->closing_speed ? 2 * SECTORS : SECTORS,
        .input_names = INPUTS,
        .actions = settings->shooting ? 12 : 6,
        .action_names = ACTIONS,
        .idle_action = 2,
        .controls = settings->shooting ? 3 : 2,
        .control = {{"turn", 3, 0, 0}, {"thrust", 2, 0, 0}, {"fire", 2, 0, 0}},
        .objectives = settings->shooting ? 2 : 0,
        .objective_names = {"ticks", "destroyed"},
        .can_win = true,
        .opponent_parameters = EMITTERS * EMITTER_PARAMETERS,
    };
    return EVO_OK;
}

LANE_INLINE vf draw_between(world *w, vmask lanes, double low, double high) {
    return between(low, high, vdice_uniform(&w->dice, lanes));
}

/* Adds a rock to each of the lanes. In the others, the returned rock is none. */
static rock spawn(evo_batch *batch, vmask lanes) {
    const asteroids_settings *settings = settings_of(batch);
    world *w = batch->state;
    float clear = settings->rules == CLASSIC_RULES ? 0 : SAFE_DISTANCE * SAFE_DISTANCE;
    rock r = {0};
    vf sine, cosine;
    vf_sincos(draw_between(w, lanes, 0, 2 * EVO_PI), &sine, &cosine);
    set_velocity(&r.at, cosine, sine,
                 draw_between(w, lanes, settings->min_speed, settings->max_speed));
    vf radius = draw_between(w, lanes, settings->min_radius, settings->max_radius);
    r.reach = vf_select(lanes, reach_of(radius), vf_of(0));
    for (vmask placing = lanes; vmask_bits(placing);) {
        r.at.x = vu_select(placing, vdice_bits(&w->dice, placing), r.at.x);
        r.at.y = vu_select(placing, vdice_bits(&w->dice, placing), r.at.y);
        placing &= vf_less(squared_distance(&r.at, &w->ship), vf_of(clear));
    }
    if (vmask_bits(lanes & is_set(w->directed)))
        direct(settings, w, lanes & is_set(w->directed), &r);
    EVO_EACH_LANE (lane, vmask_bits(lanes)) add_rock(batch, lane, &r);
    return r;
}

static void asteroids_reset(evo_batch *batch, int lane, const evo_episode *episode) {
    world *w = batch->state;
    vmask chosen = vmask_of_bits(1U << lane);
    for (rock *r = w->rocks, *end = r + w->rock_count[lane]; r < end; r++)
        r->reach = vf_select(chosen, vf_of(0), r->reach);
    clear_vectors(w, 1U << lane, sizeof(world) / sizeof(vi));
    vdice_set(&w->dice, lane, evo_dice_of(episode->key));
    w->ship.x[lane] = w->ship.y[lane] = 1U << 31;
    w->heading_x[lane] = 1;
    w->flying[lane] = w->unseen[lane] = 1;
    if (episode->opponent) take_opponent(w, lane, episode->opponent);
    for (int i = 0; i < settings_of(batch)->rocks; i++) spawn(batch, chosen);
}

/* The action's digits are the turn (left, right, none), the thrust and the trigger. */
LANE_INLINE void steer(world *w, vf action, bool armed) {
    vmask trigger = vf_less(vf_of(5.5F), action);
    if (armed) action = vf_select(trigger, action - 6, action);
    vmask thrusting = vf_less(vf_of(2.5F), action);
    vf turn = vf_select(thrusting, action - 3, action);
    vmask turning = vf_less(turn, vf_of(1.5F));

    /* Scaling by this keeps rounding errors from piling up in the heading's length. */
    vf x = w->heading_x, y = w->heading_y;
    vf unit = vf_fma(vf_fma(x, x, y * y), vf_of(-0.5F), vf_of(1.5F));
    vf sine = vf_select(vf_less(turn, vf_of(0.5F)), unit * -TURN_SINE, unit * TURN_SINE),
       cosine = unit * TURN_COSINE;
    w->heading_x = vf_select(turning, vf_fma(-y, sine, x * cosine), x);
    w->heading_y = vf_select(turning, vf_fma(x, sine, y * cosine), y);

    vf slowed =
        vf_select(vf_less(w->speed, vf_of(1e-9F)), vf_of(0), w->speed * DRAG); /* no subnormals */
    w->speed = vf_select(thrusting, vf_min(w->speed + THRUST, vf_of(TOP_SPEED)), slowed);
    set_velocity(&w->ship, w->heading_x, w->heading_y, w->speed);
    move(&w->ship);
    if (armed) fire(w, trigger);
}

LANE_INLINE unsigned tick(evo_batch *batch, sensing how) {
    const asteroids_settings *settings = settings_of(batch);
    world *w = batch->state;
    vi destroyed_before = w->destroyed;
    /* Drawn ahead, so that the processor knows early whether a rock will appear. */
    vmask flying = is_set(w->flying);
    vmask due =
        flying & vf_less(vdice_uniform(&w->dice, flying), vf_of((float)settings->spawn_chance));

    steer(w, *(vf *)batch->action, settings->shooting);
    if (settings->shooting) land_shots(batch);
    sweep s = start_sweep(w, how);
    sense(&s, w->rocks, rocks_in_play(w), true, how);
    vmask survived = flying & vmask_not(has_touched(&s, how));
    if (vmask_bits(due)) {
        rock newcomer = spawn(batch, due);
        sense(&s, &newcomer, 1, false, how);
    }
    report_sweep(&s, (vf *)batch->observation, how);

    vi earned = vi_select(survived, vi_of(1), vi_of(0));
    w->ticks += earned;
    w->flying = vi_select(vi_less(w->ticks, vi_of(settings->max_steps)), earned, vi_of(0));
    w->unseen = vi_of(0);
    *(vf *)batch->reward = vf_from_vi(earned + (w->destroyed - destroyed_before) * REWARD_A_ROCK);
    return vmask_bits(vmask_not(is_set(w->flying)));
}

LANE_INLINE unsigned look(evo_batch *batch, sensing how) {
    world *w = batch->state;
    sweep s = start_sweep(w, how);
    sense(&s, w->rocks, rocks_in_play(w), false, how);
    report_sweep(&s, (vf *)batch->observation, how);
    w->unseen = vi_of(0);
    return 0;
}

#define FOR_THE_SETTINGS(pass, batch)                                                              \
    (settings_of(batch)->rules == CLASSIC_RULES                                                    \
         ? (settings_of(batch)->closing_speed ? pass(batch, (sensing){true, true})                 \
                                              : pass(batch, (sensing){true, false}))               \
         : (settings_of(batch)->closing_speed ? pass(batch, (sensing){false, true})                \
                                              : pass(batch, (sensing){false, false})))

static unsigned asteroids_step(evo_batch *batch) { return FOR_THE_SETTINGS(tick, batch); }

/* A step senses as it goes, so there is work only after a reset or a copy. */
static void asteroids_observe(evo_batch *batch) {
    const world *w = batch->state;
    if (vmask_bits(is_set(w->unseen))) FOR_THE_SETTINGS(look, batch);
}

static void asteroids_outcome(const evo_batch *batch, int lane, evo_outcome *outcome) {
    const world *w = batch->state;
    outcome->score = outcome->objectives[0] = (float)w->ticks[lane];
    outcome->objectives[1] = (float)w->destroyed[lane];
    if (w->ticks[lane] == settings_of(batch)->max_steps) outcome->flags = EVO_WON | EVO_TRUNCATED;
}

static void asteroids_copy(evo_batch *to, unsigned lanes, const evo_batch *from, int lane) {
    world *w = to->state;
    int rocks = EVO_MAX(vi_largest(w->rock_count), ((const world *)from->state)->rock_count[lane]);
    copy_vectors(w, lanes, from->state, lane, (sizeof(world) + rocks * sizeof(rock)) / sizeof(vi));
    w->unseen = vi_of(1);
}

static void asteroids_reseed(evo_batch *batch, int lane, uint64_t key) {
    vdice_set(&((world *)batch->state)->dice, lane, evo_dice_of(key));
}

const evo_game EVO_PER_ISA(evo_game_asteroids) = {
    .name = "asteroids",
    .summary = "keep a ship clear of ever more rocks; the score is ticks survived",
    .settings = SETTINGS,
    .settings_size = sizeof(asteroids_settings),
    .open = asteroids_open,
    .reset = asteroids_reset,
    .observe = asteroids_observe,
    .step = asteroids_step,
    .outcome = asteroids_outcome,
    .copy = asteroids_copy,
    .reseed = asteroids_reseed,
    .draw = asteroids_draw,
    .action_for_keys = asteroids_action_for_keys,
    .frames_per_second = 60,
};
