/* Asteroids: keep a ship clear of ever more rocks on a torus. The score is ticks survived. */
#include "gun.h"
#include "sensors.h"
#include "spawning.h"
#include "view.h"

enum { NEAR_MISS = 30 /* pixels */, TOP_SPEED = 5, REWARD_A_ROCK = 20, MOST_ROCKS = 20000 };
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
    EVO_INT(asteroids_settings, extra_training_rocks, 0, 0, 1000,
            "more rocks at the start of training episodes, which then skip the easy part; "
            "validation and tests have none"),
    EVO_REAL(asteroids_settings, near_miss_penalty, 0, 0, 1e6,
             "reward lost in a tick at no gap to a rock, and less up to 30 pixels; the score stays "
             "as it is"),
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
        return model->fail(EVO_BAD_INPUT, "game.min_speed and game.min_radius must not be above "
                                          "game.max_speed and game.max_radius");

    /* Ten standard deviations above the mean. The largest rock ends as eight fragments. */
    double spawned = settings->spawn_chance * settings->max_steps;
    double capacity =
        (settings->rocks + settings->extra_training_rocks + spawned + 10 * sqrt(spawned) + 16) *
        (settings->shooting ? 8 : 1);
    if (capacity > MOST_ROCKS)
        return model->fail(
            EVO_BAD_INPUT,
            "game.spawn_chance and game.max_steps need room for %.0f rocks; the limit is %d",
            capacity, MOST_ROCKS);
    model->state_size = sizeof(world) + (size_t)capacity * sizeof(rock);
    model->spec = (evo_game_spec){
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

static void asteroids_reset(evo_batch *batch, int lane, const evo_episode *episode) {
    world *w = batch->state;
    clear_rocks(w, 1U << lane, 0);
    clear_vectors(w, 1U << lane, world_vectors(batch));
    vrandom_set(&w->random, lane, evo_random32_of(episode->key));
    w->ship.x[lane] = w->ship.y[lane] = 1U << 31;
    w->heading_x[lane] = 1;
    w->flying[lane] = w->unobserved[lane] = 1;
    if (episode->opponent) take_opponent(w, lane, episode->opponent);
    const asteroids_settings *settings = settings_of(batch);
    add_first_rocks(batch, lane,
                    settings->rocks +
                        (episode->purpose == EVO_TRAINING ? settings->extra_training_rocks : 0));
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

/* What a tick's first half leaves for its second. */
typedef struct half_tick {
    unsigned due; /* lanes that get a rock */
    int rocks;
} half_tick;

LANE_INLINE half_tick begin_tick(evo_batch *batch) {
    const asteroids_settings *settings = settings_of(batch);
    world *w = batch->state;
    vmask flying = is_set(w->flying);
    vmask due =
        flying & vf_less(vrandom_uniform(&w->random, flying), vf_of((float)settings->spawn_chance));
    steer(w, *(vf *)batch->action, settings->shooting);
    *(vf *)batch->reward = vf_of(0);
    if (settings->shooting) {
        vi before = w->destroyed;
        land_shots(batch);
        *(vf *)batch->reward = vf_from_vi((w->destroyed - before) * REWARD_A_ROCK);
    }
    return (half_tick){vmask_bits(due), rocks_in_play(w)};
}

static void penalise_near_miss(evo_batch *batch, vi nearness) {
    vf depth = vf_clamp(vf_from_vi(nearness - CONTACT) * (1.F / (NEAR_MISS * FINE)) + 1, 0, 1);
    *(vf *)batch->reward -= depth * depth * (float)settings_of(batch)->near_miss_penalty;
}

LANE_INLINE unsigned end_tick(evo_batch *batch, half_tick half, sensing how) {
    world *w = batch->state;
    sweep s = start_sweep(w, how);
    sense(&s, w->rocks, half.rocks, true, how);
    vi nearest = nearness_of_all(&s, how);
    vmask survived = is_set(w->flying) & vi_less(nearest, vi_of(CONTACT));
    if (settings_of(batch)->near_miss_penalty > 0) penalise_near_miss(batch, nearest);
    if (half.due) {
        rock new_rock;
        make_rock(batch, vmask_of_bits(half.due), &new_rock);
        EVO_EACH_LANE (lane, half.due) add_rock(batch, lane, &new_rock, lane);
        sense(&s, &new_rock, 1, false, how);
    }
    report_sweep(&s, (vf *)batch->observation, how);

    vi earned = vi_select(survived, vi_of(1), vi_of(0));
    w->ticks += earned;
    vmask going = survived & vi_less(w->ticks, vi_of(settings_of(batch)->max_steps));
    w->flying = vi_select(going, vi_of(1), vi_of(0));
    *(vf *)batch->reward += vf_from_vi(earned);
    return vmask_bits(vmask_not(going));
}

LANE_INLINE unsigned tick(evo_batch *batch, sensing how) {
    return end_tick(batch, begin_tick(batch), how);
}

/* The second ship is steered while the first one's sweep waits for its heading. */
LANE_INLINE void tick_pair(evo_batch *a, evo_batch *b, unsigned ended[2], sensing how) {
    half_tick first = begin_tick(a), second = begin_tick(b);
    ended[0] = end_tick(a, first, how);
    ended[1] = end_tick(b, second, how);
}

/* Senses for the lanes that were reset, which have few rocks. */
LANE_INLINE void observe_after_reset(evo_batch *batch, sensing how) {
    world *w = batch->state;
    vf observation[2 * SECTORS];
    sweep s = start_sweep(w, how);
    sense(&s, w->rocks, vi_largest(w->rock_count & -w->unobserved), false, how);
    report_sweep(&s, observation, how);
    select_vectors(batch->observation, is_set(w->unobserved), observation,
                   how.closing_speed ? 2 * SECTORS : SECTORS);
    w->unobserved = vi_of(0);
}

#define FOR_THE_SETTINGS(batch, pass, ...)                                                         \
    (settings_of(batch)->rules == CLASSIC_RULES                                                    \
         ? (settings_of(batch)->closing_speed ? pass(__VA_ARGS__, (sensing){true, true})           \
                                              : pass(__VA_ARGS__, (sensing){true, false}))         \
         : (settings_of(batch)->closing_speed ? pass(__VA_ARGS__, (sensing){false, true})          \
                                              : pass(__VA_ARGS__, (sensing){false, false})))

static unsigned asteroids_step(evo_batch *batch) { return FOR_THE_SETTINGS(batch, tick, batch); }

static void asteroids_step_pair(evo_batch *const pair[], int count, unsigned ended[]) {
    (void)count;
    FOR_THE_SETTINGS(pair[0], tick_pair, pair[0], pair[1], ended);
}

/* A step senses as it goes, so there is work only after a reset. */
static void asteroids_observe(evo_batch *batch) {
    const world *w = batch->state;
    if (vmask_bits(is_set(w->unobserved))) FOR_THE_SETTINGS(batch, observe_after_reset, batch);
}

static void asteroids_outcome(const evo_batch *batch, int lane, evo_outcome *outcome) {
    const world *w = batch->state;
    outcome->score = outcome->objectives[0] = (float)w->ticks[lane];
    outcome->objectives[1] = (float)w->destroyed[lane];
    if (w->ticks[lane] == settings_of(batch)->max_steps) outcome->flags = EVO_WON | EVO_TRUNCATED;
}

static void asteroids_copy(evo_batch *to, unsigned lanes, const evo_batch *from, int lane) {
    world *w = to->state;
    const world *source = from->state;
    int rocks = source->rock_count[lane];
    clear_rocks(w, lanes, rocks);
    copy_vectors(w, lanes, source, lane, world_vectors(to));
    copy_vectors(w->rocks, lanes, source->rocks, lane, rocks * sizeof(rock) / sizeof(vi));
    copy_vectors(to->observation, lanes, from->observation, lane, from->model->spec.inputs);
}

static int asteroids_costliest_lane(const evo_batch *batch) {
    const world *w = batch->state;
    vi counts = vi_select(vmask_of_bits(batch->live), w->rock_count, vi_of(0));
    int most = vi_largest(counts);
    if (most <= settings_of(batch)->rocks) return -1;
    return __builtin_ctz(vmask_bits(vi_equal(counts, vi_of(most))));
}

static void asteroids_reseed(evo_batch *batch, int lane, uint64_t key) {
    vrandom_set(&((world *)batch->state)->random, lane, evo_random32_of(key));
}

const evo_game EVO_GAME(asteroids) = {
    EVO_IN_LANES,
    .name = "asteroids",
    .summary = "keep a ship clear of ever more rocks; the score is ticks survived",
    .settings = SETTINGS,
    .settings_size = sizeof(asteroids_settings),
    .open = asteroids_open,
    .reset = asteroids_reset,
    .observe = asteroids_observe,
    .step = asteroids_step,
    .step_many = asteroids_step_pair,
    .outcome = asteroids_outcome,
    .copy = asteroids_copy,
    .costliest_lane = asteroids_costliest_lane,
    .reseed = asteroids_reseed,
    .draw = asteroids_draw,
    .action_for_keys = asteroids_action_for_keys,
    .frames_per_second = 60,
};
