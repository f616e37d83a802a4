/* A plugin with any number of inputs, whose episodes all last 100 steps and cost next to nothing,
 * so that what is timed is Evocade. The reward is for telling the sign of the first input. */
#include <evocade/plugin.h>

#include <stdlib.h>
#include <string.h>

enum { STARTS = 1024 };

static const char *open_game(evo_setup *setup) {
    setup->layout.inputs = (int)setup->settings[0].number;
    size_t count = STARTS + (size_t)setup->layout.inputs;
    float *noise = setup->data = malloc(count * sizeof *noise);
    if (!noise) return "out of memory";
    uint64_t seed = 1;
    for (size_t i = 0; i < count; i++) noise[i] = (float)(2 * evo_roll(&seed) - 1);
    return NULL;
}

static void close_game(evo_setup *setup) { free(setup->data); }

/* An observation is a stretch of the noise, and the state is where that starts. */
static void reset(const evo_setup *setup, void *state, uint64_t seed, evo_turn *turn) {
    const float *noise = setup->data;
    *(size_t *)state = seed % STARTS;
    memcpy(turn->observation, noise + seed % STARTS, setup->layout.inputs * sizeof *noise);
}

static void step(const evo_setup *setup, void *state, const float *action, evo_turn *turn) {
    const float *noise = setup->data;
    size_t start = *(size_t *)state;
    turn->reward = (float)((noise[start] > 0) == (*action > 0));
    reset(setup, state, start + 1, turn);
}

const evo_plugin evocade_plugin = {
    .abi = EVO_PLUGIN_ABI,
    .name = "wide",
    .layout = {.inputs = 1, .actions = 2},
    .state_size = sizeof(size_t),
    .max_steps = 100,
    .reset = reset,
    .step = step,
    .parameters =
        (const evo_parameter[]){{.name = "inputs", .usual = 200, .min = 1, .max = 16384}, {0}},
    .open = open_game,
    .close = close_game,
};
