/* A small game, "echo the input", that misbehaves as its `fault` setting says. */
#include <evocade/plugin.h>

#include <fenv.h>
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifndef ABI
#define ABI EVO_PLUGIN_ABI
#endif
#ifndef INPUTS
#define INPUTS 1
#endif

enum { FAULT, AFTER };
static const evo_parameter PARAMETERS[] = {
    {.name = "fault", .usual_text = "none"},
    {.name = "after", .usual = 0, .min = 0, .max = 1e9}, /* episodes */
    {0},
};

typedef struct game {
    uint64_t seed;
    float shown;
    int leftover;
} game;

static long episodes;
static uint64_t shared_seed;

static bool has(const evo_setup *setup, const char *fault) {
    return (double)episodes > setup->settings[AFTER].number &&
           strcmp(setup->settings[FAULT].text, fault) == 0;
}

static void show(const evo_setup *setup, game *g, evo_turn *turn) {
    g->shown = (float)evo_roll(has(setup, "global") ? &shared_seed : &g->seed) - 0.5F;
    turn->observation[0] = g->shown + (has(setup, "leftover") ? (float)g->leftover++ : 0);
}

static void reset(const evo_setup *setup, void *state, uint64_t seed, evo_turn *turn) {
    episodes++;
    ((game *)state)->seed = shared_seed = seed;
    show(setup, state, turn);
}

static int recurse(const volatile int *depth) {
    volatile int deeper = *depth + 1;
    return deeper ? recurse(&deeper) + deeper : 0;
}

static void step(const evo_setup *setup, void *state, const float *action, evo_turn *turn) {
    game *g = state;
    turn->reward = (float)((*action == 1) == (g->shown > 0));
    bool unlucky = *action == 1 && g->shown < -0.45F;
    show(setup, g, turn);
    if (has(setup, "nan input") && unlucky) turn->observation[0] = NAN;
    if (has(setup, "infinite input")) turn->observation[0] *= INFINITY;
    if (has(setup, "infinite reward") && unlucky) turn->reward = INFINITY;
    if (has(setup, "error")) turn->error = "the licence ran out";
    if (has(setup, "rounding")) fesetround(FE_UPWARD);
    if (has(setup, "segfault")) raise(SIGSEGV);
    if (has(setup, "overflow")) turn->reward = (float)recurse(&(int){0});
    if (has(setup, "abort")) abort();
    if (has(setup, "exit")) exit(0);
    while (has(setup, "hang")) pause();
    if (has(setup, "nap")) usleep(200);
}

static const char *open_game(evo_setup *setup) {
    const char *fault = setup->settings[FAULT].text;
    if (strcmp(fault, "rounding at the start") == 0) fesetround(FE_UPWARD);
    if (strcmp(fault, "no actions") == 0) setup->layout.actions = 0;
    return strcmp(fault, "refusal") == 0 ? "no such level" : NULL;
}

const evo_plugin evocade_plugin = {
    .abi = ABI,
    .name = "echo",
    .layout = {.inputs = INPUTS, .actions = 2},
    .state_size = sizeof(game),
    .max_steps = 20,
    .reset = reset,
    .step = step,
    .parameters = PARAMETERS,
    .open = open_game,
};
