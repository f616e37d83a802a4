/* A program that plays a user's game at random with its default settings, and prints sizes.h for
 * wrapper.h. If the game is not for lanes, it prints why and fails.
 *
 * C cannot list a struct's fields, and the compiler keeps a state in registers only if its columns
 * match them. So the game is compiled with a call before each load and store, and the narrowest
 * access of each byte gives its field. A wrong guess costs only speed. */
#pragma once

#include <evocade/plugin.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_STATE = 1024, MOST_INPUTS = 256, MOST_VALUES = 64, ROOM = 1 << 20 };
enum { EPISODES = 100, STEPS = 200, SECONDS = 5, UNTOUCHED = 0xa5 };
enum { FEW_WORDS = 8, FEW_ACCESSES = 150 }; /* of a step so short that two fit in the registers */

static _Alignas(64) unsigned char state[ROOM];
static float observation[ROOM];
static unsigned char widths[MOST_STATE];
static uint64_t hash;
static int steps, steps_that_roll;
static uint64_t accesses, accesses_in_steps;
int evo_deferring, evo_rolled; /* see prelude.h */

static void note(uintptr_t address, unsigned char width) {
    uintptr_t offset = address - (uintptr_t)state;
    accesses++;
    for (int i = 0; offset <= MOST_STATE - (size_t)width && offset % width == 0 && i < width; i++)
        if (!widths[offset + i] || width < widths[offset + i]) widths[offset + i] = width;
}

#define ON_ACCESS(size, action)                                                                    \
    void __asan_load##size##_noabort(uintptr_t address) { action; }                                \
    void __asan_store##size##_noabort(uintptr_t address) { action; }
ON_ACCESS(1, note(address, 1))
ON_ACCESS(2, note(address, 2))
ON_ACCESS(4, note(address, 4))
ON_ACCESS(8, note(address, 8))
ON_ACCESS(16, )
ON_ACCESS(N, )
void __asan_handle_no_return(void) {}

static void refuse(const char *reason) {
    fprintf(stderr, "%s", reason);
    exit(3);
}

static void take_in(const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ ((const unsigned char *)bytes)[i]) * 0x100000001b3;
}

static void look(const evo_setup *setup, const evo_turn *turn) {
    float numbers[] = {turn->reward, !turn->terminated, !turn->truncated, !turn->won};
    take_in(numbers, sizeof numbers);
    take_in(observation, setup->layout.inputs * sizeof(float));
    for (size_t at = 0; at + sizeof(uintptr_t) <= setup->state_size; at += sizeof(uintptr_t)) {
        uintptr_t word;
        memcpy(&word, state + at, sizeof word);
        if (word - (uintptr_t)state <= setup->state_size) refuse("its state points into itself");
    }
}

/* One of `count`, at random. `legal` is their mask, or NULL; with none legal, any is. */
static float choose(int count, const float *legal, uint64_t *seed) {
    int legals = 0;
    for (int i = 0; legal && i < count; i++) legals += legal[i] > 0.5F;
    int left = (int)((evo_roll)(seed) * (legals ? legals : count));
    for (int i = 0; legals && i < count; i++)
        if (legal[i] > 0.5F && !left--) return (float)i;
    return (float)left;
}

static int count_choices(const evo_setup *setup) {
    int count = setup->layout.actions;
    for (int i = 0; setup->options && i < setup->layout.controls; i++) count += setup->options[i];
    return count;
}

static void act(const evo_setup *setup, float *action, uint64_t *seed) {
    const evo_layout *layout = &setup->layout;
    const float *legal = setup->masked ? observation + layout->inputs - count_choices(setup) : NULL;
    if (!layout->controls) *action = choose(layout->actions, legal, seed);
    for (int i = 0; i < layout->controls; i++) {
        int options = setup->options ? setup->options[i] : 0;
        evo_range range = layout->ranges ? layout->ranges[i] : (evo_range){NULL, -1, 1};
        action[i] = options ? choose(options, legal, seed)
                            : range.low + (float)(evo_roll)(seed) * (range.high - range.low);
        if (legal) legal += options;
    }
}

static void play(const evo_setup *setup, uint64_t seed) {
    evo_turn turn = {.observation = observation};
    memset(state, 0, setup->state_size);
    evocade_plugin.reset(setup, state, seed, &turn);
    for (int n = 0; n < STEPS && n != setup->max_steps - 1 && !turn.error; n++) {
        float action[MOST_VALUES];
        act(setup, action, &seed);
        turn = (evo_turn){.observation = observation};
        evo_rolled = 0;
        accesses = 0;
        evocade_plugin.step(setup, state, action, &turn);
        accesses_in_steps += accesses;
        steps++;
        steps_that_roll += evo_rolled;
        look(setup, &turn);
        if (turn.terminated || turn.truncated) return;
    }
}

static bool is_touched(const void *room, size_t size) {
    for (size_t i = 0; i < size; i++)
        if (((const unsigned char *)room)[i] != UNTOUCHED) return true;
    return false;
}

/* The widest aligned field that starts here and has no narrower access within it. */
static size_t field_at(size_t offset, size_t state_size) {
    size_t size = widths[offset] ? widths[offset] : 4;
    for (size_t i = 0; i < size; i++)
        if (offset % size || offset + i >= state_size ||
            (widths[offset + i] && widths[offset + i] < size))
            size /= 2, i = SIZE_MAX;
    return size;
}

static void print_sizes(FILE *file, const evo_setup *setup, int parameters) {
    int columns[2] = {0};
    fprintf(file, "/* Its episodes hash to %llx. */\n", (unsigned long long)hash);
    fprintf(file, "#define EVO_STATE_SIZE %zu\n#define EVO_INPUTS %d\n", setup->state_size,
            setup->layout.inputs);
    fprintf(file, "#define EVO_ACTIONS %d\n", setup->layout.actions);
    fprintf(file, "#define EVO_ACTION_SIZE %d\n#define EVO_PARAMETERS %d\n#define EVO_FIELDS(X)",
            setup->layout.controls ? setup->layout.controls : 1, parameters);
    for (size_t offset = 0, size; offset < setup->state_size; offset += size) {
        size = field_at(offset, setup->state_size);
        fprintf(file, " X(%zu, %zu, %d)", offset, 8 * size, columns[size == 8]++);
    }
    fprintf(file, "\n#define EVO_NARROW %d\n#define EVO_WIDE %d\n", columns[0], columns[1]);
    fprintf(file, "#define EVO_ROLLS_SELDOM %d\n", steps_that_roll < steps / 25);
    bool small = columns[0] + 2 * columns[1] <= FEW_WORDS && setup->layout.inputs <= FEW_WORDS;
    fprintf(file, "#define EVO_SHORT_STEP %d\n",
            small && accesses_in_steps <= (uint64_t)steps * FEW_ACCESSES);
}

/* The game may print too, so the sizes go to the file that the argument names. */
int main(int count, char **arguments) {
    const evo_plugin *game = &evocade_plugin;
    evo_value values[MOST_VALUES];
    int n = 0;
    alarm(SECONDS);
    for (; n < MOST_VALUES && game->parameters && game->parameters[n].name; n++)
        values[n] = (evo_value){game->parameters[n].usual, game->parameters[n].usual_text};
    evo_setup setup = {values, NULL, game->layout, game->state_size, game->max_steps};
    if (game->abi > 1) setup.options = game->options, setup.masked = game->masked;
    if (game->abi > 1 && game->vector) refuse("its table has vector");
    if (game->slow || game->release) refuse("its table has slow or release");
    if (game->open && game->open(&setup)) refuse("its open refuses the default settings");
    if (!setup.state_size || setup.state_size > MOST_STATE)
        refuse("its state is not of 1 to 1,024 bytes");
    if (setup.layout.inputs < 1 || setup.layout.inputs > MOST_INPUTS ||
        setup.layout.controls > MOST_VALUES)
        refuse("it has over 256 inputs");
    if (setup.masked && count_choices(&setup) > setup.layout.inputs)
        refuse("its mask is longer than its inputs");
    memset(state, UNTOUCHED, sizeof state);
    memset(observation + setup.layout.inputs, UNTOUCHED, ROOM);
    for (uint64_t seed = 0; seed < EPISODES; seed++) play(&setup, seed);
    if (is_touched(state + setup.state_size, ROOM - setup.state_size) ||
        is_touched(observation + setup.layout.inputs, ROOM))
        refuse("it writes past its state or its observation");
    if (game->close) game->close(&setup);

    FILE *file = count == 2 ? fopen(arguments[1], "w") : NULL;
    if (file) print_sizes(file, &setup, n);
    return !file || fclose(file) != 0;
}
