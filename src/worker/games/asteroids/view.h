/* Asteroids as a person sees and steers it. */
#pragma once

#include "world.h"

/* Whatever crosses an edge shows at the opposite one too, if it can hit anything there. */
static void draw_body(evo_scene *scene, evo_role role, const body *at, int lane, float radius,
                      bool wraps) {
    enum { COPIES = 9, ITSELF = 4 };
    for (int copy = wraps ? 0 : ITSELF; copy <= (wraps ? COPIES - 1 : ITSELF); copy++) {
        int across = copy % 3 - 1, down = copy / 3 - 1;
        float x = (float)at->x[lane] / PER_X + (float)(across * WIDTH);
        float y = (float)at->y[lane] / PER_Y + (float)(down * HEIGHT);
        if (x > -radius && x < WIDTH + radius && y > -radius && y < HEIGHT + radius)
            evo_draw(scene, EVO_CIRCLE, role, x, y, radius, 0);
    }
}

static void asteroids_draw(const evo_batch *batch, int lane, evo_scene *scene) {
    const world *w = batch->state;
    bool wraps = settings_of(batch)->rules != CLASSIC_RULES;
    scene->width = WIDTH;
    scene->height = HEIGHT;
    float x = (float)w->ship.x[lane] / PER_X, y = (float)w->ship.y[lane] / PER_Y;
    float heading = atan2f(w->heading_y[lane], w->heading_x[lane]);
    for (int i = 0; i < SECTORS; i++) {
        float bearing = heading + (float)(2 * EVO_PI * i / SECTORS);
        float length = HULL + SENSOR_RANGE * batch->observation[i * LANES + lane];
        evo_draw(scene, EVO_LINE, EVO_SENSOR, x, y, x + length * cosf(bearing),
                 y + length * sinf(bearing));
    }
    for (const rock *r = w->rocks; r < w->rocks + w->rock_count[lane]; r++)
        draw_body(scene, EVO_HAZARD, &r->at, lane, radius_of(r->reach)[lane], wraps);
    for (const shot *s = w->shots; s < w->shots + SHOTS; s++)
        if (s->ticks_left[lane]) draw_body(scene, EVO_SHOT, &s->at, lane, 3, wraps);
    evo_draw(scene, EVO_ARROW, EVO_PLAYER, x, y, HULL, heading);
}

static int asteroids_action_for_keys(const evo_batch *batch, int lane, unsigned keys) {
    (void)lane;
    int turn = keys & EVO_KEY_LEFT ? 0 : keys & EVO_KEY_RIGHT ? 1 : 2;
    bool firing = keys & EVO_KEY_FIRE && settings_of(batch)->shooting;
    return turn + (keys & EVO_KEY_UP ? 3 : 0) + (firing ? 6 : 0);
}
