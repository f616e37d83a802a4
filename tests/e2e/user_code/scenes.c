/* A plugin that writes what it was asked to do into its scene. Its build chooses the variant. */
#include <evocade/plugin.h>

#include <math.h>
#include <stdio.h>

#ifndef LAYOUT
#define LAYOUT                                                                                     \
    .actions = 3, .action_names = (const char *const[]) { "rest", "hop\033[2J", "dive" }
#endif
#ifndef OPTIONS
#define OPTIONS NULL
#endif
#ifndef MASKED /* then only the last of three actions is legal */
#define MASKED 0
#endif
#ifndef WIDTH
#define WIDTH 400
#endif
#ifndef SHIFT
#define SHIFT 0
#endif

typedef struct tally {
    int steps, quiet;
    float sums[3];
} tally;

static void reset(const evo_setup *setup, void *state, uint64_t seed, evo_turn *turn) {
    (void)setup, (void)seed;
    *(tally *)state = (tally){0};
    turn->observation[setup->layout.inputs - 1] = MASKED;
}

static void step(const evo_setup *setup, void *state, const float *action, evo_turn *turn) {
    tally *t = state;
    int moving = action[0] != 0;
    t->sums[0] += action[0];
    for (int i = 1; i < setup->layout.controls; i++) {
        t->sums[i] += action[i];
        moving |= action[i] != 0;
    }
    t->steps++;
    t->quiet = moving ? 0 : t->quiet + 1;
    turn->observation[setup->layout.inputs - 1] = MASKED;
}

static void draw(const evo_setup *setup, const void *state, evo_scene *scene) {
    (void)setup;
    const tally *t = state;
    char text[100];
    scene->width = WIDTH;
    scene->height = WIDTH ? 200 : 0;
    evo_draw(scene, EVO_BOX, EVO_SCENERY, SHIFT, SHIFT, 400, 10);
    evo_draw(scene, EVO_CIRCLE, EVO_PLAYER, SHIFT + 200, SHIFT + 170 + fminf((float)t->steps, 20),
             10, 0);
    snprintf(text, sizeof text, "sums %g %g %g %s", t->sums[0], t->sums[1], t->sums[2],
             t->quiet > 20 ? "at rest" : "busy");
    evo_draw_text(scene, EVO_SHOT, SHIFT + 10, SHIFT + 25, 12, EVO_ALIGN_LEFT, text);
    snprintf(text, sizeof text, "Lap %d", t->steps / 10);
    evo_draw_text(scene, EVO_PRIZE, SHIFT + 390, SHIFT + 150, 24, EVO_ALIGN_RIGHT, text);
    evo_draw_text(scene, EVO_ENEMY, SHIFT + 200, SHIFT + 100, 12, EVO_ALIGN_CENTRE,
                  "</script>&\033[2J\n\xc2\x9b\xff\xed\xa0\x80\xef\xbf\xbf café %s");
    /* The limit falls within the last character. */
    evo_draw_text(scene, EVO_SENSOR, SHIFT + 10, SHIFT + 125, 10, EVO_ALIGN_LEFT,
                  "01234567890123456789012345678901234567890123456789012345678é");
    evo_draw_text(scene, EVO_HAZARD, NAN, 0, 10, EVO_ALIGN_LEFT, "nowhere");
    evo_draw(scene, EVO_LABEL, EVO_HAZARD, SHIFT + 9, SHIFT + 9, 9, 0);
    evo_draw(scene, EVO_CHARACTERS, EVO_HAZARD, NAN, -1, 1e30F, 0);
}

#ifdef OWN_KEYS
static int action_for_keys(const evo_setup *setup, const void *state, unsigned keys) {
    (void)setup, (void)state;
    return keys != 0;
}
#endif

const evo_plugin evocade_plugin = {
    .abi = EVO_PLUGIN_ABI,
    .name = "scenes",
    .layout = {.inputs = MASKED ? 3 : 1, LAYOUT},
    .options = OPTIONS,
    .masked = MASKED,
    .state_size = sizeof(tally),
    .reset = reset,
    .step = step,
    .draw = draw,
#ifdef OWN_KEYS
    .action_for_keys = action_for_keys,
#endif
    .frames_per_second = 60,
};
