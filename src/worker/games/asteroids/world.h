/* The settings and state of Asteroids.
 *
 * A position is a 32-bit fraction of the field, so it wraps around the torus by overflowing. */
#pragma once

#include <evocade/lane_game.h>

enum { WIDTH = 800, HEIGHT = 600, HULL = 10, SECTORS = 8, SENSOR_RANGE = 400, SHOTS = 4 };
enum { SAFE_DISTANCE = 100, EMITTERS = 4 };
enum { DEFAULT_RULES, CLASSIC_RULES };

#define PER_X (0x1p32F / WIDTH)
#define PER_Y (0x1p32F / HEIGHT)

/* A rock's nearness is the sensor range less the gap to it, in these parts of a pixel. It fits 16
 * bits, and reaches CONTACT when the rock touches the hull. */
enum { FINE = 128, CONTACT = SENSOR_RANGE * FINE, LARGEST_RADIUS = 100 };

typedef struct asteroids_settings {
    int rules, max_steps, rocks, extra_training_rocks;
    double near_miss_penalty, spawn_chance, min_speed, max_speed, min_radius, max_radius;
    bool closing_speed, shooting;
} asteroids_settings;

typedef struct body {
    vu x, y, vx, vy;
} body;

typedef struct rock {
    body at;
    vf reach; /* its nearness at a distance of zero; 0 in a lane that has no such rock */
} rock;

typedef struct shot {
    body at;
    vi ticks_left;
} shot;

typedef struct world {
    vrandom random;
    body ship;
    vf heading_x, heading_y, speed;
    vi flying;     /* 1 until the episode ends */
    vi unobserved; /* 1 from a reset to the first observation */
    vi ticks, rock_count;
    vi has_opponent; /* 1 if an opponent's emitters make the rocks */
    vu emitters[EMITTERS];
    vi cooldown, destroyed; /* from here on, only with the gun */
    shot shots[SHOTS];
    rock rocks[];
} world;

LANE_INLINE const asteroids_settings *settings_of(const evo_batch *batch) {
    return batch->model->settings;
}

LANE_INLINE int rock_capacity(const evo_batch *batch) {
    return (int)((batch->model->state_size - sizeof(world)) / sizeof(rock));
}

LANE_INLINE vmask is_set(vi flag) { return vi_less(vi_of(0), flag); }

/* Of those before the rocks, how many the settings use. */
LANE_INLINE size_t world_vectors(const evo_batch *batch) {
    return (settings_of(batch)->shooting ? sizeof(world) : offsetof(world, cooldown)) / sizeof(vi);
}

/* Empties the lanes' slots from `first` on, and leaves their counts. */
LANE_INLINE void clear_rocks(world *w, unsigned lanes, int first) {
    vmask chosen = vmask_of_bits(lanes);
    int end = vi_largest(vi_select(chosen, w->rock_count, vi_of(0)));
    for (int i = first; i < end; i++)
        w->rocks[i].reach = vf_select(chosen, vf_of(0), w->rocks[i].reach);
}

/* The rock slots that lanes still in play use. */
LANE_INLINE int rocks_in_play(const world *w) { return vi_largest(w->rock_count & -w->flying); }

LANE_INLINE vf reach_of(vf radius) { return (radius + (SENSOR_RANGE + HULL)) * FINE; }
LANE_INLINE vf radius_of(vf reach) { return reach * (1.F / FINE) - (SENSOR_RANGE + HULL); }

/* The short way round, in fractions of the field. */
LANE_INLINE vf offset(vu to, vu from) { return vf_from_vi((vi)(to - from)); }

LANE_INLINE vf squared_distance(const body *a, const body *b) {
    vf dx = offset(a->x, b->x) * (1 / PER_X), dy = offset(a->y, b->y) * (1 / PER_Y);
    return vf_fma(dx, dx, dy * dy);
}

LANE_INLINE void set_velocity(body *b, vf direction_x, vf direction_y, vf speed) {
    b->vx = (vu)vi_from_vf(direction_x * (speed * PER_X));
    b->vy = (vu)vi_from_vf(direction_y * (speed * PER_Y));
}

LANE_INLINE void move(body *b) {
    b->x += b->vx;
    b->y += b->vy;
}

/* Gives `lane` one more rock: the one in a lane of `new_rock`. */
LANE_INLINE void add_rock(evo_batch *batch, int lane, const rock *new_rock, int from_lane) {
    world *w = batch->state;
    int slot = w->rock_count[lane];
    if (slot == rock_capacity(batch)) return;
    copy_vectors(&w->rocks[slot], 1U << lane, new_rock, from_lane, sizeof(rock) / sizeof(vi));
    w->rock_count = vi_select(vmask_of_bits(1U << lane), vi_of(slot + 1), w->rock_count);
}
