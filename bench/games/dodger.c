/* Slide out of the way of falling rocks. It was not tuned to any compiler. */
#include <evocade/plugin.h>

#include <math.h>

enum { ROCKS = 6, EVERY = 12 };

typedef struct rock {
    float x, y, speed;
    bool falling;
} rock;

typedef struct field {
    float x;
    int ticks;
    rock rocks[ROCKS];
    uint64_t seed;
} field;

static void look(const field *f, evo_turn *turn) {
    float nearest = 9, dx = 0, dy = 1;
    for (int i = 0; i < ROCKS; i++) {
        const rock *r = &f->rocks[i];
        if (!r->falling) continue;
        float distance = hypotf(r->x - f->x, r->y);
        if (distance < nearest) nearest = distance, dx = r->x - f->x, dy = r->y;
    }
    turn->observation[0] = f->x;
    turn->observation[1] = dx;
    turn->observation[2] = dy;
}

static void reset(const evo_setup *setup, void *state, uint64_t seed, evo_turn *turn) {
    (void)setup;
    *(field *)state = (field){.seed = seed};
    look(state, turn);
}

static void step(const evo_setup *setup, void *state, const float *action, evo_turn *turn) {
    (void)setup;
    field *f = state;
    f->x = fmaxf(-1, fminf(1, f->x + 0.06F * action[0]));
    bool drop = ++f->ticks % EVERY == 0;
    for (int i = 0; i < ROCKS; i++) {
        rock *r = &f->rocks[i];
        if (r->falling) {
            r->y -= r->speed;
            if (r->y > 0) continue;
            r->falling = false;
            if (fabsf(r->x - f->x) < 0.15F) turn->terminated = true;
        } else if (drop) {
            float x = (float)(2 * evo_roll(&f->seed) - 1);
            *r = (rock){x, 1, 0.02F + 0.01F * x * x, true};
            drop = false;
        }
    }
    turn->reward = 1;
    look(f, turn);
}

const evo_plugin evocade_plugin = {.abi = EVO_PLUGIN_ABI,
                                   .name = "dodger",
                                   .layout = {.inputs = 3, .controls = 1},
                                   .state_size = sizeof(field),
                                   .max_steps = 1000,
                                   .reset = reset,
                                   .step = step};
