/* What the pole-balancing games share. Arguments are in metres and radians. */
#pragma once

#include <evocade/lane_game.h>

#define TRACK_END 2.4F /* either side of the centre */

/* For |x| <= pi / 4. The C library's differ between processors, and do not vectorise. */
LANE_INLINE float small_sine(float x) {
    float xx = x * x;
    return x * fmaf(fmaf(fmaf(fmaf(1.F / 362880, xx, -1.F / 5040), xx, 1.F / 120), xx, -1.F / 6),
                    xx, 1);
}

LANE_INLINE float small_cosine(float x) {
    float xx = x * x;
    return fmaf(fmaf(fmaf(fmaf(1.F / 40320, xx, -1.F / 720), xx, 1.F / 24), xx, -1.F / 2), xx, 1);
}

enum { PIXELS_PER_METRE = 150, SCENE_WIDTH = 800, SCENE_HEIGHT = 300, HINGE_Y = 230 };

static inline float scene_x(float x) { return SCENE_WIDTH * 0.5F + x * PIXELS_PER_METRE; }

static inline void draw_cart(evo_scene *scene, float x) {
    enum { WIDTH = 70, HEIGHT = 28, TRACK_Y = HINGE_Y + HEIGHT };
    scene->width = SCENE_WIDTH;
    scene->height = SCENE_HEIGHT;
    evo_draw(scene, EVO_LINE, EVO_SCENERY, 0, TRACK_Y, SCENE_WIDTH, TRACK_Y);
    for (int side = -1; side <= 1; side += 2) {
        float stop = scene_x(side * TRACK_END) + side * WIDTH * 0.5F;
        evo_draw(scene, EVO_BOX, EVO_HAZARD, stop - 4, HINGE_Y, 8, HEIGHT);
    }
    evo_draw(scene, EVO_LINE, EVO_SENSOR, scene_x(0), TRACK_Y + 14, scene_x(x), TRACK_Y + 14);
    evo_draw(scene, EVO_BOX, EVO_PLAYER, scene_x(x) - WIDTH * 0.5F, HINGE_Y, WIDTH, HEIGHT);
}

/* A ray from a hinge, and a knob at its end unless it is a sensor's. */
static inline void draw_pole(evo_scene *scene, evo_role role, float x, float angle, float length) {
    vf sine, cosine;
    vf_sincos(vf_of(angle), &sine, &cosine);
    float tip_x = scene_x(x + length * sine[0]);
    float tip_y = HINGE_Y - length * cosine[0] * PIXELS_PER_METRE;
    evo_draw(scene, EVO_LINE, role, scene_x(x), HINGE_Y, tip_x, tip_y);
    if (role != EVO_SENSOR) evo_draw(scene, EVO_CIRCLE, role, tip_x, tip_y, 6, 0);
}
