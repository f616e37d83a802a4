/* A paddle against a wall, in doubles. It was not tuned to any compiler. */
#include <evocade/plugin.h>

#include <math.h>

typedef struct {
    double bx, by, vx, vy, paddle;
    int hits;
    bool served;
    uint64_t rng;
} pong;

static void look(const pong *p, evo_turn *t) {
    t->observation[0] = p->bx;
    t->observation[1] = p->by;
    t->observation[2] = p->vx * 20;
    t->observation[3] = p->vy * 20;
    t->observation[4] = p->paddle;
}

static void reset(const evo_setup *s, void *st, uint64_t seed, evo_turn *t) {
    (void)s;
    pong *p = st;
    *p = (pong){.rng = seed};
    look(p, t);
}

static void step(const evo_setup *s, void *st, const float *a, evo_turn *t) {
    (void)s;
    pong *p = st;
    if (!p->served) {
        double ang = (evo_roll(&p->rng) - .5) * 1.5;
        p->vx = .04 * cos(ang);
        p->vy = .04 * sin(ang);
        p->served = true;
    }
    switch ((int)a[0]) {
    case 1: p->paddle += .05; break;
    case 2: p->paddle -= .05; break;
    default: break;
    }
    p->paddle = fmax(-1, fmin(1, p->paddle));
    p->bx += p->vx;
    p->by += p->vy;
    if (fabs(p->by) > 1) p->vy = -p->vy;
    if (p->bx > 1) p->vx = -fabs(p->vx);
    if (p->bx < -1) {
        bool hit = fabs(p->by - p->paddle) < .2;
        if (!hit) {
            t->terminated = true;
            look(p, t);
            return;
        }
        p->vx = fabs(p->vx);
        p->vy += .05 * (p->by - p->paddle);
        p->hits++;
        t->reward = 1;
    }
    look(p, t);
}

const evo_plugin evocade_plugin = {.abi = EVO_PLUGIN_ABI,
                                   .name = "pong",
                                   .layout = {.inputs = 5, .actions = 3},
                                   .state_size = sizeof(pong),
                                   .max_steps = 2000,
                                   .reset = reset,
                                   .step = step};
