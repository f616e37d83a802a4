/* Flappy Bird: flap through the gaps. The score is the pipes passed. */
#include <evocade/plugin.h>

#include <math.h>

#define GRAVITY 0.0011F
#define FLAP 0.017F
#define SCROLL 0.008F
#define BIRD 0.025F     /* its radius. The screen is 1 high, and the bird is at x = 0 */
#define PIPE_HALF 0.07F /* half a pipe's width */
#define SPACING 0.6F

enum { PIPES = 3 };
enum { GLIDE, FLAP_WINGS };
enum { GAP };

static const evo_parameter PARAMETERS[] = {
    [GAP] = {.name = "gap", .usual = 0.28, .min = 0.1, .max = 0.6},
    {0},
};

typedef struct world {
    float y, speed;
    float pipe_x[PIPES], gap_y[PIPES];
    int passed;
    uint64_t seed;
} world;

static float half_gap(const evo_setup *setup) { return (float)setup->settings[GAP].number / 2; }
static float random_gap(world *w) { return 0.3F + 0.4F * (float)evo_roll(&w->seed); }

static void observe(const world *w, evo_turn *turn) {
    float distance = 9, gap = 0;
    for (int i = 0; i < PIPES; i++)
        if (w->pipe_x[i] > -PIPE_HALF - BIRD && w->pipe_x[i] < distance) {
            distance = w->pipe_x[i];
            gap = w->gap_y[i];
        }
    turn->observation[0] = 2 * w->y - 1;
    turn->observation[1] = 40 * w->speed;
    turn->observation[2] = distance;
    turn->observation[3] = 4 * (gap - w->y);
}

static void reset(const evo_setup *setup, void *state, uint64_t seed, evo_turn *turn) {
    (void)setup;
    world *w = state;
    *w = (world){.y = 0.5F, .seed = seed};
    for (int i = 0; i < PIPES; i++) {
        w->pipe_x[i] = SPACING * (float)(i + 1);
        w->gap_y[i] = random_gap(w);
    }
    observe(w, turn);
}

static void step(const evo_setup *setup, void *state, const float *action, evo_turn *turn) {
    world *w = state;
    w->speed = *action == FLAP_WINGS ? FLAP : w->speed - GRAVITY;
    w->y += w->speed;
    if (w->y < BIRD || w->y > 1 - BIRD) turn->terminated = true;

    for (int i = 0; i < PIPES; i++) {
        float before = w->pipe_x[i];
        w->pipe_x[i] -= SCROLL;
        if (before > 0 && w->pipe_x[i] <= 0) {
            w->passed++;
            turn->reward = 1;
        }
        if (fabsf(w->pipe_x[i]) < PIPE_HALF + BIRD &&
            fabsf(w->y - w->gap_y[i]) > half_gap(setup) - BIRD)
            turn->terminated = true;
        if (w->pipe_x[i] < -SPACING / 2) {
            w->pipe_x[i] += PIPES * SPACING;
            w->gap_y[i] = random_gap(w);
        }
    }
    observe(w, turn);
}

static void draw(const evo_setup *setup, const void *state, evo_scene *scene) {
    const float SIZE = 400, BIRD_X = 0.25F * SIZE, HALF = PIPE_HALF * SIZE;
    const world *w = state;
    scene->width = 1.5F * SIZE;
    scene->height = SIZE;
    for (int i = 0; i < PIPES; i++) {
        float left = BIRD_X + SIZE * w->pipe_x[i] - HALF;
        float top = SIZE * (1 - w->gap_y[i] - half_gap(setup)),
              bottom = top + 2 * SIZE * half_gap(setup);
        evo_draw(scene, EVO_BOX, EVO_HAZARD, left, 0, 2 * HALF, top);
        evo_draw(scene, EVO_BOX, EVO_HAZARD, left, bottom, 2 * HALF, SIZE - bottom);
    }
    evo_draw(scene, EVO_CIRCLE, EVO_PLAYER, BIRD_X, SIZE * (1 - w->y), SIZE * BIRD, 0);
}

static int action_for_keys(const evo_setup *setup, const void *state, unsigned keys) {
    (void)setup, (void)state;
    return keys ? FLAP_WINGS : GLIDE;
}

const evo_plugin evocade_plugin = {
    .abi = EVO_PLUGIN_ABI,
    .name = "flappy",
    .layout = {.inputs = 4,
               .input_names = (const char *const[]){"height", "speed", "distance to the pipe",
                                                    "height of its gap"},
               .actions = 2,
               .action_names = (const char *const[]){"glide", "flap"}},
    .state_size = sizeof(world),
    .max_steps = 3000,
    .reset = reset,
    .step = step,
    .parameters = PARAMETERS,
    .draw = draw,
    .action_for_keys = action_for_keys,
    .frames_per_second = 60,
    .copyable = true,
};
