/* Dino: an endless runner. Heights are measured up from the ground; only `draw` measures them
 * downward. */
#include <evocade/lane_game.h>

#define JUMP_SPEED 12.F
#define GRAVITY 0.6F
#define LANDED 0.01F /* a jump ends at height 0 exactly, but for rounding */
#define NOWHERE 1e30F

enum { FIELD_WIDTH = 800, GROUND_Y = 200, SPEED_UP_FRAMES = 500 };
enum { DINO_LEFT = 50, DINO_RIGHT = 80, DINO_HEIGHT = 40, DUCKED_HEIGHT = 20 };
enum { CACTUS_HEIGHT = 35, CACTUS_MIN_WIDTH = 20, CACTUS_MAX_WIDTH = 35, BIRD_WIDTH = 30 };
enum { DEFAULT, HARD };
/* Under the default rules, the first action is to run. */
enum { DUCK, JUMP, RUN };

/* The last appears only under the hard rules, and is too tall to jump. */
static const struct { float bottom, top; } BIRDS[] = {{5, 25}, {35, 55}, {65, 85}, {25, 125}};

typedef struct dino_settings {
    int rules, max_steps, min_gap, max_gap, last_min_gap, last_max_gap;
    double speed, speed_up, bird_share;
} dino_settings;

static const char *const RULES[] = {"default", "hard", NULL};

static const evo_setting SETTINGS[] = {
    EVO_CHOICE(dino_settings, rules, DEFAULT, RULES,
               "hard adds ducking, a bird that must be ducked, and gaps that shrink"),
    EVO_INT(dino_settings, max_steps, 10000, 1, 1e6, "frames that win an episode"),
    EVO_REAL(dino_settings, speed, 5, 1, 40, "at the start, in pixels a frame"),
    EVO_REAL(dino_settings, speed_up, 0.5, 0, 10, "added to the speed every 500 frames"),
    EVO_REAL(dino_settings, bird_share, 0.3, 0, 1, "the share of obstacles that are birds"),
    EVO_INT(dino_settings, min_gap, 60, 1, 10000, "the fewest frames between obstacles"),
    EVO_INT(dino_settings, max_gap, 100, 1, 10000, "the most frames between obstacles"),
    EVO_INT(dino_settings, last_min_gap, 45, 1, 10000, "hard rules: min_gap by the last frame"),
    EVO_INT(dino_settings, last_max_gap, 70, 1, 10000, "hard rules: max_gap by the last frame"),
    {0},
};

/* Obstacles queue from left to right, after the one last passed. An empty slot is NOWHERE. */
enum { PASSED, NEAREST, SLOTS = 8, LEAST_SPACING = 120 /* pixels, for the slots to suffice */ };

typedef struct obstacle {
    vf x, width, bottom, top;
} obstacle;

typedef struct dino_state {
    vf height, climb, box_height; /* the dino's feet, their speed, and its box */
    vf speed, next_speed_up;
    vf frames, score;
    vf last_obstacle, next_obstacle; /* the frames in which they appear */
    vrandom random;
    obstacle obstacles[SLOTS];
} dino_state;

static evo_status check_gaps(const evo_model *model, const char *prefix, int least, int most) {
    const dino_settings *rules = model->settings;
    if (least > most)
        return model->fail(EVO_BAD_INPUT,
                           "game.%smin_gap is %d, but must be at most game.%smax_gap, %d", prefix,
                           least, prefix, most);
    if (least * rules->speed < LEAST_SPACING)
        return model->fail(
            EVO_BAD_INPUT,
            "game.%smin_gap times game.speed is %g, but obstacles must be at least %d "
            "pixels apart",
            prefix, least * rules->speed, LEAST_SPACING);
    return EVO_OK;
}

static evo_status dino_open(evo_model *model) {
    static const char *const INPUTS[] = {
        "obstacle distance", "obstacle top", "obstacle width", "speed", "height", "climb"};
    static const char *const ACTIONS[] = {"run", "jump"}, *const HARD_ACTIONS[] = {"duck", "jump",
                                                                                   "run"};
    const dino_settings *rules = model->settings;
    bool hard = rules->rules == HARD;
    evo_status status = check_gaps(model, "", rules->min_gap, rules->max_gap);
    if (hard && status == EVO_OK)
        status = check_gaps(model, "last_", rules->last_min_gap, rules->last_max_gap);
    if (status != EVO_OK) return status;
    model->state_size = sizeof(dino_state);
    model->spec = (evo_game_spec){
        .inputs = hard ? 6 : 4,
        .input_names = INPUTS,
        .actions = hard ? 3 : 2,
        .action_names = hard ? HARD_ACTIONS : ACTIONS,
        .idle_action = hard ? RUN : 0,
        .controls = 1,
        .control = {{hard ? "duck or jump" : "jump", hard ? 3 : 2, 0, 0}},
        .can_win = true,
    };
    return EVO_OK;
}

/* Draws the frame of the next obstacle, among those still to come. */
static void schedule(const dino_settings *rules, dino_state *state, int lane, evo_random32 random) {
    int last = (int)state->last_obstacle[lane], least = rules->min_gap, most = rules->max_gap;
    if (rules->rules == HARD) {
        double progress = (double)EVO_MIN(last, rules->max_steps) / rules->max_steps;
        least = (int)(least + (rules->last_min_gap - least) * progress + 0.5);
        most = (int)(most + (rules->last_max_gap - most) * progress + 0.5);
    }
    least = EVO_MAX(least, (int)state->frames[lane] - last + 1);
    state->next_obstacle[lane] =
        (float)(last + least + evo_random32_below(&random, most - least + 1));
    vrandom_set(&state->random, lane, random);
}

static void add_obstacle(const dino_settings *rules, dino_state *state, int lane) {
    evo_random32 random = vrandom_get(&state->random, lane);
    obstacle *added = &state->obstacles[NEAREST];
    while (added->x[lane] != NOWHERE) added++;
    added->x[lane] = FIELD_WIDTH;
    if (evo_random32_uniform(&random) < rules->bird_share) {
        uint32_t bird = evo_random32_below(&random, EVO_COUNT(BIRDS) - (rules->rules != HARD));
        added->width[lane] = BIRD_WIDTH;
        added->bottom[lane] = BIRDS[bird].bottom;
        added->top[lane] = BIRDS[bird].top;
    } else {
        added->width[lane] =
            CACTUS_MIN_WIDTH + evo_random32_below(&random, CACTUS_MAX_WIDTH - CACTUS_MIN_WIDTH + 1);
        added->top[lane] = CACTUS_HEIGHT;
    }
    state->last_obstacle[lane] = state->frames[lane];
    schedule(rules, state, lane, random);
}

/* Moves the queue up by one in some lanes. */
static void shift_obstacles(dino_state *state, vmask lanes) {
    const obstacle empty = {.x = vf_of(NOWHERE)};
    for (int i = 0; i < SLOTS; i++) {
        obstacle *slot = &state->obstacles[i];
        const obstacle *behind = i + 1 < SLOTS ? slot + 1 : &empty;
        slot->x = vf_select(lanes, behind->x, slot->x);
        slot->width = vf_select(lanes, behind->width, slot->width);
        slot->bottom = vf_select(lanes, behind->bottom, slot->bottom);
        slot->top = vf_select(lanes, behind->top, slot->top);
    }
}

static void dino_reset(evo_batch *batch, int lane, const evo_episode *episode) {
    const dino_settings *rules = batch->model->settings;
    dino_state *state = batch->state;
    for (vf *part = batch->state; part < (vf *)(state + 1); part++) (*part)[lane] = 0;
    for (int i = 0; i < SLOTS; i++) state->obstacles[i].x[lane] = NOWHERE;
    state->box_height[lane] = DINO_HEIGHT;
    state->speed[lane] = (float)rules->speed;
    state->next_speed_up[lane] = SPEED_UP_FRAMES;
    schedule(rules, state, lane, evo_random32_of(episode->key));
}

static void dino_reseed(evo_batch *batch, int lane, uint64_t key) {
    schedule(batch->model->settings, batch->state, lane, evo_random32_of(key));
}

static void dino_observe(evo_batch *batch) {
    const dino_settings *rules = batch->model->settings;
    const dino_state *state = batch->state;
    const obstacle *nearest = &state->obstacles[NEAREST];
    vf *input = (vf *)batch->observation;
    input[0] = vf_min((nearest->x - DINO_RIGHT) * (1.F / FIELD_WIDTH), vf_of(1));
    input[1] = (GROUND_Y - nearest->top) * (1.F / GROUND_Y);
    input[2] = nearest->width * (1.F / 50);
    input[3] = state->speed * (1.F / 15);
    if (rules->rules != HARD) return;
    input[4] = state->height * (1.F / 100);
    input[5] = state->climb * (1 / JUMP_SPEED);
}

LANE_INLINE void move_dino(const dino_settings *rules, dino_state *state, vf action) {
    vmask standing = vf_equal(state->height, vf_of(0));
    vmask jumping = standing & vf_equal(action, vf_of(JUMP));
    if (rules->rules == HARD)
        state->box_height = vf_select(standing & vf_equal(action, vf_of(DUCK)),
                                      vf_of(DUCKED_HEIGHT), vf_of(DINO_HEIGHT));
    vf climb = vf_select(jumping, vf_of(JUMP_SPEED), state->climb) - GRAVITY;
    vf height = state->height + climb;
    vmask landed = vf_less(height, vf_of(LANDED));
    state->height = vf_select(landed, vf_of(0), height);
    state->climb = vf_select(landed, vf_of(0), climb);
}

LANE_INLINE void move_world(const dino_settings *rules, dino_state *state, unsigned live) {
    state->frames += 1;
    EVO_EACH_LANE (lane, live & vmask_bits(vf_equal(state->frames, state->next_obstacle)))
        add_obstacle(rules, state, (int)lane);
    for (int i = 0; i < SLOTS; i++) state->obstacles[i].x -= state->speed;

    const obstacle *nearest = &state->obstacles[NEAREST];
    vmask passed = vf_at_most(nearest->x + nearest->width, vf_of(DINO_LEFT));
    if (live & vmask_bits(passed)) shift_obstacles(state, passed);

    vmask faster = vf_equal(state->frames, state->next_speed_up);
    state->speed += vf_select(faster, vf_of((float)rules->speed_up), vf_of(0));
    state->next_speed_up += vf_select(faster, vf_of(SPEED_UP_FRAMES), vf_of(0));
}

static unsigned dino_step(evo_batch *batch) {
    const dino_settings *rules = batch->model->settings;
    dino_state *state = batch->state;
    move_world(rules, state, batch->live);
    move_dino(rules, state, *(vf *)batch->action);

    const obstacle *nearest = &state->obstacles[NEAREST];
    vmask hit = vf_less(nearest->x, vf_of(DINO_RIGHT)) & vf_less(state->height, nearest->top) &
                vf_less(nearest->bottom, state->height + state->box_height);
    vf survived = vf_select(hit, vf_of(0), vf_of(1));
    *(vf *)batch->reward = survived;
    state->score += survived;
    return vmask_bits(hit | vf_equal(state->frames, vf_of((float)rules->max_steps)));
}

static void dino_outcome(const evo_batch *batch, int lane, evo_outcome *outcome) {
    const dino_settings *rules = batch->model->settings;
    const dino_state *state = batch->state;
    outcome->score = state->score[lane];
    if (outcome->score == rules->max_steps) outcome->flags = EVO_WON | EVO_TRUNCATED;
}

/* Draws boxes, given as {left, top, width, height} in tenths of the box that they fill. */
typedef const uint8_t sprite[5][4];

static void draw_sprite(evo_scene *scene, evo_role role, sprite parts, float x, float top,
                        float width, float height) {
    for (size_t i = 0; i < sizeof(sprite) / sizeof *parts; i++)
        evo_draw(scene, EVO_BOX, role, x + parts[i][0] * width / 10,
                 GROUND_Y - top + parts[i][1] * height / 10, parts[i][2] * width / 10,
                 parts[i][3] * height / 10);
}

static void dino_draw(const evo_batch *batch, int lane, evo_scene *scene) {
    static sprite DINO = {{5, 0, 5, 3}, {2, 3, 6, 5}, {0, 3, 2, 3}, {2, 8, 2, 2}, {6, 8, 2, 2}};
    static sprite CACTUS = {{3, 0, 4, 10}, {0, 2, 2, 4}, {0, 5, 3, 2}, {8, 1, 2, 4}, {7, 4, 3, 2}};
    static sprite BIRD = {{0, 3, 3, 2}, {2, 4, 6, 3}, {4, 0, 2, 4}, {4, 7, 2, 3}, {8, 5, 2, 2}};
    const dino_state *state = batch->state;
    scene->width = FIELD_WIDTH;
    scene->height = GROUND_Y + 30;
    evo_draw(scene, EVO_LINE, EVO_SCENERY, 0, GROUND_Y, FIELD_WIDTH, GROUND_Y);

    float box_height = state->box_height[lane], head = state->height[lane] + box_height;
    for (int i = 0; i < SLOTS; i++) {
        const obstacle *o = &state->obstacles[i];
        float x = o->x[lane], width = o->width[lane], top = o->top[lane], bottom = o->bottom[lane];
        if (x == NOWHERE || x + width < 0) continue;
        if (i == NEAREST)
            evo_draw(scene, EVO_LINE, EVO_SENSOR, DINO_RIGHT, GROUND_Y - head, x, GROUND_Y - top);
        draw_sprite(scene, bottom > 0 ? EVO_ENEMY : EVO_HAZARD, bottom > 0 ? BIRD : CACTUS, x, top,
                    width, top - bottom);
    }
    draw_sprite(scene, EVO_PLAYER, DINO, DINO_LEFT, head, DINO_RIGHT - DINO_LEFT, box_height);
}

static int dino_action_for_keys(const evo_batch *batch, int lane, unsigned keys) {
    (void)lane;
    if (keys & (EVO_KEY_UP | EVO_KEY_FIRE)) return JUMP;
    return keys & EVO_KEY_DOWN ? DUCK : batch->model->spec.idle_action;
}

const evo_game EVO_GAME(dino) = {
    EVO_IN_LANES,
    .name = "dino",
    .summary = "jump cacti and dodge birds, ever faster; the score is the frames survived",
    .settings = SETTINGS,
    .settings_size = sizeof(dino_settings),
    .open = dino_open,
    .reset = dino_reset,
    .observe = dino_observe,
    .step = dino_step,
    .outcome = dino_outcome,
    .copy = copy_whole_state,
    .reseed = dino_reseed,
    .draw = dino_draw,
    .action_for_keys = dino_action_for_keys,
    .frames_per_second = 60,
};
