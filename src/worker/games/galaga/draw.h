/* What Galaga looks like. */
#pragma once

#include "galaga.h"

/* An enemy is a dart that points down, and its armour a plate across its back. */
static void draw_formation(const galaga_formation *formation, int lane, evo_scene *scene) {
    uint32_t enemies = formation->enemies[lane];
    for (int place = 0; place < ENEMIES; place++) {
        if (!(enemies >> place & 1)) continue;
        int row = place / COLUMNS, column = place % COLUMNS;
        float x = (float)(LEFT_X + SPACING * column) + formation->sweep[lane];
        float y = (float)(TOP_Y + SPACING * row);
        if (enemies & 1U << place << ENEMIES)
            evo_draw(scene, EVO_BOX, EVO_ENEMY, x - 16, y - 22, 32, 6);
        evo_draw(scene, EVO_ARROW, EVO_ENEMY, x, y, 16, (float)(EVO_PI / 2));
    }
}

static void draw_ship(const galaga_ship *ship, int lane, evo_scene *scene) {
    float x = ship->x[lane];
    if (ship->shielded[lane]) evo_draw(scene, EVO_CIRCLE, EVO_PRIZE, x, SHIP_Y, 26, 0);
    evo_draw(scene, EVO_ARROW, EVO_PLAYER, x, SHIP_Y, DEADLY_DISTANCE, (float)(-EVO_PI / 2));
    for (int i = 0; i < EVO_MIN(ship->charges[lane], WIDTH / MARGIN - 1); i++)
        evo_draw(scene, EVO_CIRCLE, EVO_PRIZE, (float)(MARGIN * (i + 1)), HEIGHT - 12, 5, 0);
}

static void galaga_draw(const evo_batch *batch, int lane, evo_scene *scene) {
    const galaga_settings *settings = batch->model->settings;
    const galaga_state *state = batch->state;
    scene->width = WIDTH;
    scene->height = HEIGHT;
    draw_formation(&state->formation, lane, scene);
    for (int i = 0; i < shot_slots(settings->reload); i++) {
        float x = state->shots[i].x[lane], y = state->shots[i].y[lane];
        if (y >= 0) evo_draw(scene, EVO_LINE, EVO_SHOT, x, y, x, y + 12);
    }
    draw_ship(&state->ship, lane, scene);
    for (int i = 0; i < state->bullet_slots; i++) {
        float x = state->bullets[i].x[lane], y = state->bullets[i].y[lane];
        if (y != GONE) evo_draw(scene, EVO_CIRCLE, EVO_HAZARD, x, y, 4, 0);
    }
}
