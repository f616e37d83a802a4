/* What Snake looks like. */
#pragma once

#include "snake.h"

#define CELL 20.F /* pixels */
#define INSET 3.F /* separates stretches of the body that lie side by side */

static const int STEP_X[DIRECTIONS] = {0, 1, 0, -1}, STEP_Y[DIRECTIONS] = {-1, 0, 1, 0};

static float centre(int coordinate) { return ((float)coordinate + 0.5F) * CELL; }
static float within(float pixel, float size) { return EVO_MAX(0, EVO_MIN(pixel, size)); }

static void draw_edge(evo_scene *scene, evo_role role) {
    float right = scene->width, bottom = scene->height;
    evo_draw(scene, EVO_LINE, role, 0, 0, right, 0);
    evo_draw(scene, EVO_LINE, role, right, 0, right, bottom);
    evo_draw(scene, EVO_LINE, role, right, bottom, 0, bottom);
    evo_draw(scene, EVO_LINE, role, 0, bottom, 0, 0);
}

static void draw_stretch(evo_scene *scene, const place *from, const place *to) {
    evo_draw(scene, EVO_BOX, EVO_PLAYER, EVO_MIN(from->x, to->x) * CELL + INSET,
             EVO_MIN(from->y, to->y) * CELL + INSET, (abs(from->x - to->x) + 1) * CELL - 2 * INSET,
             (abs(from->y - to->y) + 1) * CELL - 2 * INSET);
}

/* A box for each straight stretch. The longest snakes lose some, so that the head and food fit. */
static void draw_body(const board *b, body *s, int head, evo_scene *scene) {
    const place *start = &b->places[s->tail];
    for (int cell = s->tail; cell != head && scene->count < EVO_MAX_SHAPES - 8;) {
        int direction = onward(b, s)[cell];
        const place *here = &b->places[cell];
        cell = here->next[direction];
        const place *next = &b->places[cell];
        if (abs(next->x - here->x) + abs(next->y - here->y) > 1) { /* round the edge */
            draw_stretch(scene, start, here);
            start = next;
        }
        if (cell == head || onward(b, s)[cell] != direction) {
            draw_stretch(scene, start, next);
            start = next;
        }
    }
}

/* A ray for each move, over the free cells that the snake senses there. */
static void draw_sensors(const evo_batch *batch, int lane, evo_scene *scene) {
    const snake_settings *rules = batch->model->settings;
    const board *b = batch->model->data;
    const snakes *all = batch->state;
    const place *head = &b->places[all->head.cell[lane]];
    body *s = body_of(batch, lane);
    int runs[DIRECTIONS];
    for (int i = 0; i < DIRECTIONS; i++) runs[i] = has_cell(s->open, head->next[i]);
    if (rules->observation == SPACE) measure_runs(b, s, head->x, head->y, runs);
    float x = centre(head->x), y = centre(head->y);
    for (int move = 0; move < MOVES; move++) {
        int direction = turned(all->direction[lane], move);
        float reach = centre(runs[direction]);
        evo_draw(scene, EVO_LINE, EVO_SENSOR, x, y,
                 within(x + STEP_X[direction] * reach, scene->width),
                 within(y + STEP_Y[direction] * reach, scene->height));
    }
}

static void snake_draw(const evo_batch *batch, int lane, evo_scene *scene) {
    const board *b = batch->model->data;
    const snakes *all = batch->state;
    const place *head = &b->places[all->head.cell[lane]], *food = &b->places[all->food.cell[lane]];
    scene->width = b->width * CELL;
    scene->height = b->height * CELL;
    draw_edge(scene, b->wraps ? EVO_SCENERY : EVO_HAZARD);
    draw_sensors(batch, lane, scene);
    draw_body(b, body_of(batch, lane), all->head.cell[lane], scene);
    if (food != head)
        evo_draw(scene, EVO_CIRCLE, EVO_PRIZE, centre(food->x), centre(food->y), 0.4F * CELL, 0);
    evo_draw(scene, EVO_ARROW, EVO_SHOT, centre(head->x), centre(head->y), 0.4F * CELL,
             (float)((all->direction[lane] - RIGHT) * EVO_PI / 2));
}
