/* An evolved opponent places and aims the rocks. It has a few emitters, and each rock comes from
 * one of them at random. Its budget is the plain game's: as many rocks, none nearer than the safe
 * distance, and speed and size that together are no more than the average rock's. */
#pragma once

#include "world.h"

/* An emitter's parameters, each from 0 to 1, are packed into one word. */
enum { BEARING, DISTANCE, AIM, SPEED, SIZE, EMITTER_PARAMETERS };
enum { PARAMETER_BITS = 6, TOP_LEVEL = (1 << PARAMETER_BITS) - 1 };

#define SCATTER 0.3F /* radians either way, of both bearing and aim */
#define FARTHEST 300.F

static void take_opponent(world *w, int lane, const float *parameters) {
    w->has_opponent[lane] = 1;
    for (int i = 0; i < EMITTERS * EMITTER_PARAMETERS; i++) {
        uint32_t level =
            parameters[i] > 0 ? (uint32_t)lrintf(TOP_LEVEL * fminf(parameters[i], 1)) : 0;
        w->emitters[i / EMITTER_PARAMETERS][lane] |= level
                                                     << PARAMETER_BITS * (i % EMITTER_PARAMETERS);
    }
}

LANE_INLINE vf parameter_of(vu emitter, int which) {
    return vf_from_vi((vi)(emitter >> PARAMETER_BITS * which & TOP_LEVEL)) * (1.F / TOP_LEVEL);
}

LANE_INLINE vf between(double low, double high, vf share) {
    return vf_fma(share, vf_of((float)(high - low)), vf_of((float)low));
}

/* The bearing is from the ship's heading, and the aim is off the line to the ship. */
static void emit_rock(const asteroids_settings *settings, world *w, vmask lanes, rock *r) {
    vi choice = vi_from_vf(vrandom_uniform(&w->random, lanes) * EMITTERS);
    vu emitter = w->emitters[0];
    for (int i = 1; i < EMITTERS; i++)
        emitter = vu_select(vi_equal(choice, vi_of(i)), w->emitters[i], emitter);
    vf place = between(-EVO_PI, EVO_PI, parameter_of(emitter, BEARING)) +
               between(-SCATTER, SCATTER, vrandom_uniform(&w->random, lanes));
    vf aim = between(-EVO_PI, EVO_PI, parameter_of(emitter, AIM)) +
             between(-SCATTER, SCATTER, vrandom_uniform(&w->random, lanes));
    vf distance = between(SAFE_DISTANCE, FARTHEST - 1, parameter_of(emitter, DISTANCE));
    vf spent = vf_max(parameter_of(emitter, SPEED) + parameter_of(emitter, SIZE), vf_of(1));

    vf s, c;
    rock made;
    vf_sincos(place, &s, &c);
    set_velocity(&made.at, w->heading_x * c - w->heading_y * s, w->heading_y * c + w->heading_x * s,
                 distance);
    made.at.x = w->ship.x + made.at.vx;
    made.at.y = w->ship.y + made.at.vy;
    vf_sincos(place + aim, &s, &c);
    set_velocity(
        &made.at, w->heading_y * s - w->heading_x * c, -w->heading_y * c - w->heading_x * s,
        between(settings->min_speed, settings->max_speed, parameter_of(emitter, SPEED) / spent));
    made.reach = reach_of(
        between(settings->min_radius, settings->max_radius, parameter_of(emitter, SIZE) / spent));
    select_vectors(r, lanes, &made, sizeof(rock) / sizeof(vi));
}
