/* Where new rocks come from. */
#pragma once

#include "opponent.h"

enum { DRAWS_A_ROCK = 5 /* unless its place is drawn again */ };

/* A rock for each of the lanes, by the plain game's rules. In the others it is none. */
LANE_INLINE rock draw_rock(const asteroids_settings *settings, vrandom *random, const body *ship,
                           vmask lanes) {
    float clear = settings->rules == CLASSIC_RULES ? 0 : SAFE_DISTANCE * SAFE_DISTANCE;
    rock r = {0};
    vf sine, cosine;
    vf_sincos(between(0, 2 * EVO_PI, vrandom_uniform(random, lanes)), &sine, &cosine);
    set_velocity(&r.at, cosine, sine,
                 between(settings->min_speed, settings->max_speed, vrandom_uniform(random, lanes)));
    vf radius = between(settings->min_radius, settings->max_radius, vrandom_uniform(random, lanes));
    r.reach = vf_select(lanes, reach_of(radius), vf_of(0));
    for (vmask placing = lanes; vmask_bits(placing);) {
        r.at.x = vu_select(placing, vrandom_bits(random, placing), r.at.x);
        r.at.y = vu_select(placing, vrandom_bits(random, placing), r.at.y);
        placing &= vf_less(squared_distance(&r.at, ship), vf_of(clear));
    }
    return r;
}

static void make_rock(evo_batch *batch, vmask lanes, rock *made) {
    world *w = batch->state;
    *made = draw_rock(settings_of(batch), &w->random, &w->ship, lanes);
    if (vmask_bits(lanes & is_set(w->has_opponent)))
        emit_rock(settings_of(batch), w, lanes & is_set(w->has_opponent), made);
}

/* Draws one lane's next rocks side by side, each from the point in the random stream that it has if
 * no earlier rock's position is redrawn. Adds the rocks for which that held, and returns how many.
 */
static int add_plain_rocks(evo_batch *batch, int lane, int wanted) {
    world *w = batch->state;
    const uint32_t stride = DRAWS_A_ROCK * EVO_RANDOM32_STEP;
    vu start = w->random.counter[lane] + (vu)vi_lane_numbers() * stride;
    vrandom random = {vu_of(w->random.key[lane]), start};
    body ship = {.x = vu_of(w->ship.x[lane]), .y = vu_of(w->ship.y[lane])};
    int count = EVO_MIN(wanted, LANES);
    rock made =
        draw_rock(settings_of(batch), &random, &ship, vi_less(vi_lane_numbers(), vi_of(count)));
    unsigned no_redraw = vmask_bits(vi_equal((vi)random.counter, (vi)(start + stride)));
    count = EVO_MIN(count, __builtin_ctz(~no_redraw) + 1);
    for (int i = 0; i < count; i++) add_rock(batch, lane, &made, i);
    w->random.counter[lane] = random.counter[count - 1];
    return count;
}

static int add_emitted_rock(evo_batch *batch, int lane) {
    rock made;
    make_rock(batch, vmask_of_bits(1U << lane), &made);
    add_rock(batch, lane, &made, lane);
    return 1;
}

static void add_first_rocks(evo_batch *batch, int lane, int count) {
    bool has_opponent = ((const world *)batch->state)->has_opponent[lane];
    for (int left = count; left > 0;)
        left -= has_opponent ? add_emitted_rock(batch, lane) : add_plain_rocks(batch, lane, left);
}
