/* One pass over the rocks finds the nearest in each sector, and with it any collision. */
#pragma once

#include "world.h"

/* Passed as constants, so that each combination compiles to a loop of its own. */
typedef struct sensing {
    bool classic, closing_speed;
} sensing;

/* Closing speeds are kept in 15 bits, as parts of this many pixels a tick either way. */
enum { CLOSING_RANGE = 8, CLOSING_ZERO = 1 << 14 };

typedef struct sweep {
    body ship;
    /* From an offset to FINE pixels along u, which is half a sector left of the heading, and v. */
    vf x_to_u, y_to_u, x_to_v, y_to_v;
    vh quadrant[4];     /* the nearness in its sector next to v, above that in the one next to u */
    vi sector[SECTORS]; /* with closing speeds: the nearness, above that rock's speed */
    vf nearest_surface; /* under the classic rules, whose sensors see only centres */
} sweep;

LANE_INLINE sweep start_sweep(const world *w, sensing how) {
    const float cosine = 0.92387953F, sine = 0.38268343F, unit = how.classic ? 2 * FINE : FINE;
    vf ux = vf_fma(w->heading_x, vf_of(cosine), w->heading_y * sine);
    vf uy = vf_fma(w->heading_y, vf_of(cosine), w->heading_x * -sine);
    return (sweep){.ship = w->ship,
                   .x_to_u = ux * (unit / PER_X),
                   .y_to_u = uy * (unit / PER_Y),
                   .x_to_v = uy * (-unit / PER_X),
                   .y_to_v = ux * (unit / PER_Y)};
}

LANE_INLINE vi closing_speed(const sweep *s, const body *at, vf u, vf v, vf distance, sensing how) {
    vf vx = offset(at->vx, s->ship.vx), vy = offset(at->vy, s->ship.vy);
    vf outward =
        u * vf_fma(vx, s->x_to_u, vy * s->y_to_u) + v * vf_fma(vx, s->x_to_v, vy * s->y_to_v);
    float scale = -(float)CLOSING_ZERO / CLOSING_RANGE / (how.classic ? 2 * FINE : FINE);
    vf speed = outward * scale / vf_max(distance, vf_of(1));
    return vi_from_vf(vf_clamp(speed + CLOSING_ZERO, 0, 2 * CLOSING_ZERO - 1));
}

/* Where one rock is. */
typedef struct detection {
    vf u, v, nearness;
    vmask steep; /* nearer to v than to u */
    vi closing;
} detection;

LANE_INLINE void detect(sweep *s, const body *at, vf reach, detection *seen, sensing how) {
    /* Halved positions cannot overflow, so the classic offset never goes round the edge. */
    vf dx = how.classic ? offset(at->x >> 1, s->ship.x >> 1) : offset(at->x, s->ship.x);
    vf dy = how.classic ? offset(at->y >> 1, s->ship.y >> 1) : offset(at->y, s->ship.y);
    vf u = vf_fma(dx, s->x_to_u, dy * s->y_to_u), v = vf_fma(dx, s->x_to_v, dy * s->y_to_v);
    vf uu = u * u, vv = v * v, distance = vf_sqrt(uu + vv);
    if (how.classic) {
        s->nearest_surface = vf_max(reach - distance, s->nearest_surface);
        reach = vf_min(reach, vf_of(CONTACT));
    }
    seen->u = u;
    seen->v = v;
    seen->nearness = reach - distance;
    seen->steep = vf_less(uu, vv);
    if (how.closing_speed) seen->closing = closing_speed(s, at, u, v, distance, how);
}

LANE_INLINE void keep_nearest(sweep *s, const detection *seen, sensing how) {
    vi nearness = vi_max(vi_from_vf(seen->nearness), vi_of(0));
    vmask steep = seen->steep;
    vi back = (vi)seen->u >> 31, left = (vi)seen->v >> 31;
    const vi in_quadrant[4] = {~left & ~back, ~left & back, left & back, left & ~back};
    if (how.closing_speed) {
        vi reading = nearness << 15 | seen->closing;
        vi next_to_v = vi_select(steep, reading, vi_of(0)), next_to_u = reading ^ next_to_v;
        UNROLLED
        for (int i = 0; i < SECTORS; i++)
            s->sector[i] =
                vi_max(s->sector[i], ((i + 1) & 2 ? next_to_v : next_to_u) & in_quadrant[i / 2]);
    } else {
        vu reading = vu_select(steep, (vu)nearness << 16, (vu)nearness);
        UNROLLED
        for (int i = 0; i < 4; i++)
            s->quadrant[i] = vh_max(s->quadrant[i], (vh)(reading & (vu)in_quadrant[i]));
    }
}

/* Detects a stretch of rocks before it compares any, so that nothing waits on a square root. */
LANE_INLINE void sense(sweep *s, rock *rocks, int count, bool moving, sensing how) {
    enum { STRETCH = 48 };
    detection seen[STRETCH];
    for (int length; count > 0; count -= length, rocks += length) {
        length = EVO_MIN(count, STRETCH);
        for (int i = 0; i < length; i++) {
            body at = rocks[i].at;
            if (moving) {
                move(&at);
                rocks[i].at.x = at.x;
                rocks[i].at.y = at.y;
            }
            detect(s, &at, rocks[i].reach, &seen[i], how);
        }
        for (int i = 0; i < length; i++) keep_nearest(s, &seen[i], how);
    }
}

/* Of the nearest surface in any sector. */
LANE_INLINE vi nearness_of_all(const sweep *s, sensing how) {
    if (how.classic) return vi_from_vf(s->nearest_surface);
    vi nearest = vi_of(0);
    if (how.closing_speed) {
        UNROLLED
        for (int i = 0; i < SECTORS; i++) nearest = vi_max(nearest, s->sector[i] >> 15);
    } else {
        const vh *q = s->quadrant;
        vh both = vh_max(vh_max(q[0], q[1]), vh_max(q[2], q[3]));
        nearest = (vi)((vu)vh_max(both, (vh)((vu)both << 16)) >> 16);
    }
    return nearest;
}

LANE_INLINE vi gap_in(const sweep *s, int sector, sensing how) {
    if (how.closing_speed) return vi_max(CONTACT - (s->sector[sector] >> 15), vi_of(0));
    vu both = (vu)vh_excess(CONTACT + (vh){0}, s->quadrant[sector / 2]);
    return (vi)(both >> ((sector + 1) & 2 ? 16 : 0) & 0xffff);
}

LANE_INLINE void report_sweep(const sweep *s, vf *observation, sensing how) {
    UNROLLED
    for (int i = 0; i < SECTORS; i++) {
        observation[i] = vf_from_vi(gap_in(s, i, how)) * (1.F / CONTACT);
        if (!how.closing_speed) continue;
        vf speed = vf_from_vi((s->sector[i] & (2 * CLOSING_ZERO - 1)) - CLOSING_ZERO) *
                   (1.F / CLOSING_ZERO);
        observation[SECTORS + i] = vf_select(is_set(s->sector[i] >> 15), speed, vf_of(0));
    }
}
