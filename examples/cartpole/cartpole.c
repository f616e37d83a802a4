/* The built-in cartpole as a plugin, to copy and change. Where the built-in game has vectors, this
 * has floats. It adds a second objective, so that nsga2 can train on it too. */
#include <evocade/plugin.h>

#include <math.h>

#define TIME_STEP 0.02F
#define TRACK_END 2.4F
#define MAX_ANGLE 0.20944F /* 12 degrees */

enum { X, SPEED, ANGLE, SPIN, VARIABLES };
enum { PUSH_LEFT, PUSH_RIGHT };
enum { GRAVITY, CART_MASS, POLE_MASS, HALF_LENGTH, FORCE };

static const evo_parameter PARAMETERS[] = {
    [GRAVITY] = {.name = "gravity", .usual = 9.8, .min = 0.1, .max = 100},
    [CART_MASS] = {.name = "cart_mass", .usual = 1, .min = 0.1, .max = 100},
    [POLE_MASS] = {.name = "pole_mass", .usual = 0.1, .min = 0.001, .max = 10},
    [HALF_LENGTH] = {.name = "half_length", .usual = 0.5, .min = 0.05, .max = 10},
    [FORCE] = {.name = "force", .usual = 10, .min = 0.1, .max = 100},
    {0},
};

typedef struct cart {
    float now[VARIABLES];
    float straying; /* the sum of its distances from the centre */
    int steps;
} cart;

static float setting(const evo_setup *setup, int n) { return (float)setup->settings[n].number; }

static void observe(const cart *c, evo_turn *turn) {
    for (int i = 0; i < VARIABLES; i++) turn->observation[i] = c->now[i];
}

static void reset(const evo_setup *setup, void *state, uint64_t seed, evo_turn *turn) {
    (void)setup;
    cart *c = state;
    *c = (cart){0};
    for (int i = 0; i < VARIABLES; i++) c->now[i] = (float)(0.1 * evo_roll(&seed) - 0.05);
    observe(c, turn);
}

static void step(const evo_setup *setup, void *state, const float *action, evo_turn *turn) {
    cart *c = state;
    float *now = c->now, length = setting(setup, HALF_LENGTH);
    float mass = setting(setup, CART_MASS) + setting(setup, POLE_MASS);
    float share = setting(setup, POLE_MASS) / mass;
    float force = (2 * *action - 1) * setting(setup, FORCE);
    float sine = sinf(now[ANGLE]), cosine = cosf(now[ANGLE]);
    float push = force / mass + share * length * now[SPIN] * now[SPIN] * sine;
    float angular = (setting(setup, GRAVITY) * sine - cosine * push) /
                    (length * (4.F / 3 - share * cosine * cosine));

    now[X] += TIME_STEP * now[SPEED];
    now[SPEED] += TIME_STEP * (push - share * length * angular * cosine);
    now[ANGLE] += TIME_STEP * now[SPIN];
    now[SPIN] += TIME_STEP * angular;
    c->straying += fabsf(now[X]);
    c->steps++;

    turn->reward = 1;
    turn->terminated = fabsf(now[X]) > TRACK_END || fabsf(now[ANGLE]) > MAX_ANGLE;
    turn->won = !turn->terminated && c->steps == setup->max_steps;
    observe(c, turn);
}

static double score(const evo_setup *setup, const void *state, float *objectives) {
    (void)setup;
    const cart *c = state;
    objectives[0] = (float)c->steps;
    objectives[1] = c->steps ? -c->straying / (float)c->steps : 0;
    return c->steps;
}

static void draw(const evo_setup *setup, const void *state, evo_scene *scene) {
    const float SCALE = 150, HINGE_Y = 230;
    const float *now = ((const cart *)state)->now;
    float x = 400 + SCALE * now[X], length = 2 * SCALE * setting(setup, HALF_LENGTH);
    scene->width = 800;
    scene->height = 300;
    evo_draw(scene, EVO_LINE, EVO_SCENERY, 0, HINGE_Y + 28, 800, HINGE_Y + 28);
    evo_draw(scene, EVO_BOX, EVO_PLAYER, x - 35, HINGE_Y, 70, 28);
    evo_draw(scene, EVO_LINE, EVO_PRIZE, x, HINGE_Y, x + length * sinf(now[ANGLE]),
             HINGE_Y - length * cosf(now[ANGLE]));
}

/* The game has no rest, so with no key held the pushes alternate. */
static int action_for_keys(const evo_setup *setup, const void *state, unsigned keys) {
    enum { LEFT_KEY = 1, RIGHT_KEY = 2 };
    (void)setup;
    if (keys & LEFT_KEY) return PUSH_LEFT;
    return keys & RIGHT_KEY || ((const cart *)state)->steps % 2 ? PUSH_RIGHT : PUSH_LEFT;
}

const evo_plugin evocade_plugin = {
    .abi = EVO_PLUGIN_ABI,
    .name = "my cartpole",
    .layout = {.inputs = VARIABLES,
               .input_names =
                   (const char *const[]){"position", "velocity", "angle", "angular velocity"},
               .actions = 2,
               .action_names = (const char *const[]){"push left", "push right"},
               .objectives = 2,
               .objective_names = (const char *const[]){"steps", "centredness"},
               .can_win = true},
    .state_size = sizeof(cart),
    .max_steps = 500,
    .reset = reset,
    .step = step,
    .parameters = PARAMETERS,
    .score = score,
    .draw = draw,
    .action_for_keys = action_for_keys,
    .frames_per_second = 50,
    .copyable = true,
};
