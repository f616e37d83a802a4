/* The shooting option. A hit rock is destroyed; a large one leaves two fragments that fly apart. */
#pragma once

#include "world.h"

enum { COOLDOWN = 10, SHOT_TICKS = COOLDOWN * SHOTS, SHOT_SPEED = 8, LARGE_RADIUS = 35 };
#define FRAGMENT_SIZE 0.6F
#define FRAGMENT_KICK 1.5F /* pixels a tick, across the shot's path */

static void fire(world *w, vmask trigger) {
    w->cooldown = vi_max(w->cooldown - 1, vi_of(0));
    vmask firing = trigger & vmask_not(is_set(w->cooldown));
    w->cooldown = vi_select(firing, vi_of(COOLDOWN), w->cooldown);
    shot fresh = {.at = w->ship, .ticks_left = vi_of(SHOT_TICKS)};
    set_velocity(&fresh.at, w->heading_x, w->heading_y, vf_of(SHOT_SPEED));
    for (shot *s = w->shots; s < w->shots + SHOTS; s++) {
        s->ticks_left = vi_max(s->ticks_left - 1, vi_of(0));
        vmask taken = firing & vmask_not(is_set(s->ticks_left));
        firing ^= taken;
        select_vectors(s, taken, &fresh, sizeof(shot) / sizeof(vi));
        move(&s->at);
    }
}

static void destroy_rock(evo_batch *batch, int lane, int slot, const shot *by) {
    world *w = batch->state;
    rock hit = w->rocks[slot];
    int last = --w->rock_count[lane];
    copy_vectors(&w->rocks[slot], 1U << lane, &w->rocks[last], lane, sizeof(rock) / sizeof(vi));
    w->rocks[last].reach[lane] = 0;
    w->destroyed[lane]++;

    vf radius = radius_of(hit.reach);
    for (int side = -1; side <= 1 && radius[lane] >= LARGE_RADIUS; side += 2) {
        rock fragment = {hit.at, reach_of(radius * FRAGMENT_SIZE)};
        vf along_x = vf_from_vi((vi)by->at.vx) * (1 / PER_X),
           along_y = vf_from_vi((vi)by->at.vy) * (1 / PER_Y);
        set_velocity(&fragment.at, -along_y, along_x,
                     vf_of((float)side * FRAGMENT_KICK / SHOT_SPEED));
        fragment.at.vx += hit.at.vx;
        fragment.at.vy += hit.at.vy;
        add_rock(batch, lane, &fragment, lane);
    }
}

/* Each shot destroys the first rock that it is inside of. */
static void land_shots(evo_batch *batch) {
    world *w = batch->state;
    for (shot *s = w->shots; s < w->shots + SHOTS; s++) {
        vmask armed = is_set(s->ticks_left) & is_set(w->flying);
        if (!vmask_bits(armed)) continue;
        vi target = vi_of(-1);
        for (int slot = rocks_in_play(w) - 1; slot >= 0; slot--) {
            vf radius = vf_max(radius_of(w->rocks[slot].reach), vf_of(0));
            vmask inside = vf_less(squared_distance(&w->rocks[slot].at, &s->at), radius * radius);
            target = vi_select(inside, vi_of(slot), target);
        }
        EVO_EACH_LANE (lane, vmask_bits(armed & vi_less(vi_of(-1), target))) {
            s->ticks_left[lane] = 0;
            destroy_rock(batch, lane, target[lane], s);
        }
    }
}
