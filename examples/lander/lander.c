/* A whole game: bring a falling craft down softly, on little fuel. */
#include <evocade/plugin.h>

enum { GRAVITY, ENGINE };
static const evo_parameter PARAMETERS[] = {
    [GRAVITY] = {.name = "gravity", .usual = 1.6, .min = 0.1, .max = 20},
    [ENGINE] = {.name = "engine", .usual = 4, .min = 0.1, .max = 100},
    {0},
};

typedef struct craft {
    double height, speed;
} craft;

static void observe(const craft *c, evo_turn *turn) {
    turn->observation[0] = (float)(c->height / 100);
    turn->observation[1] = (float)(c->speed / 10);
}

static void reset(const evo_setup *setup, void *state, uint64_t seed, evo_turn *turn) {
    (void)setup;
    craft *c = state;
    *c = (craft){.height = 50 + 50 * evo_roll(&seed)};
    c->speed = -10 * evo_roll(&seed);
    observe(c, turn);
}

static void step(const evo_setup *setup, void *state, const float *action, evo_turn *turn) {
    const double TICK = 0.1, throttle = action[0];
    craft *c = state;
    c->speed +=
        TICK * (throttle * setup->settings[ENGINE].number - setup->settings[GRAVITY].number);
    c->height += TICK * c->speed;
    turn->terminated = c->height <= 0;
    turn->won = turn->terminated && c->speed > -2;
    turn->reward = (float)(-TICK * throttle + (turn->terminated ? 100 + 5 * c->speed : 0));
    observe(c, turn);
}

static void draw(const evo_setup *setup, const void *state, evo_scene *scene) {
    (void)setup;
    const craft *c = state;
    scene->width = 200;
    scene->height = 130;
    evo_draw(scene, EVO_BOX, EVO_SCENERY, 0, 120, 200, 10);
    evo_draw(scene, EVO_ARROW, EVO_PLAYER, 100, (float)(115 - c->height), 5, -1.5708F);
}

const evo_plugin evocade_plugin = {
    .abi = EVO_PLUGIN_ABI,
    .name = "lander",
    .layout = {.inputs = 2,
               .input_names = (const char *const[]){"height", "speed"},
               .controls = 1,
               .ranges = (const evo_range[]){{"throttle", 0, 1}},
               .can_win = true},
    .state_size = sizeof(craft),
    .max_steps = 400,
    .reset = reset,
    .step = step,
    .parameters = PARAMETERS,
    .draw = draw,
    .frames_per_second = 30,
    .copyable = true,
};
