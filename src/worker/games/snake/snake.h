/* Snake's settings and state, shared by its rules, its senses and its picture. */
#pragma once

#include "common/lanes.h"
#include "worker/games/snake/board.h"
#include "worker/plain.h"

enum { STRAIGHT, TURN_RIGHT, TURN_LEFT, MOVES };
enum { BASIC, SPACE }; /* the observations */

typedef struct snake_settings {
    int width, height, observation, max_steps, patience;
    bool walls;
    double food_reward, death_reward, nearer_reward, farther_reward, step_reward;
    double survival_bonus, loop_penalty;
} snake_settings;

typedef struct snake {
    evo_dice dice;
    int head, tail, food, direction, length;
    int hunger; /* steps since the last food */
    int64_t steps;
    int64_t after_whole; /* the step after the last at which `open` was seen to be in one piece */
    unsigned flags;      /* the outcome's */
    /* The cells that the head may enter: all but the body's, and the tail's too, for the tail will
     * have left. The arrays below follow it. */
    band open[];
} snake;

/* The cells that are not open, again, with a word for each row and each column. */
static inline band *rows(const board *b, snake *s) { return s->open + b->bands + 1; }
static inline band *columns(const board *b, snake *s) { return rows(b, s) + b->height; }

/* The cells entered since the last food. Kept only if there is a loop penalty. */
static inline band *visited(const board *b, snake *s) { return columns(b, s) + b->width; }

/* For each cell of the body, the direction toward the head. */
static inline uint8_t *onward(const board *b, snake *s) {
    return (uint8_t *)(visited(b, s) + b->bands);
}

static inline size_t snake_size(const board *b) {
    return sizeof(snake) + (2 * b->bands + 1 + b->height + b->width) * sizeof(band) + b->wall;
}

static inline int turned(int direction, int move) {
    return (direction + move + (move == TURN_LEFT)) & (DIRECTIONS - 1);
}

/* Counted within the board, even if it wraps. */
static inline int distance_to_food(const board *b, const snake *s, int cell) {
    const place *from = &b->places[cell], *food = &b->places[s->food];
    return abs(from->x - food->x) + abs(from->y - food->y);
}

/* Opens a closed cell, or closes an open one. */
static inline void toggle(const board *b, snake *s, int cell) {
    const place *at = &b->places[cell];
    flip_cell(s->open, cell);
    flip_cell(&rows(b, s)[at->y], at->x);
    flip_cell(&columns(b, s)[at->x], at->y);
}

/* How many open cells lie in a line from the head, in each direction. */
static inline void measure_runs(const board *b, snake *s, int runs[DIRECTIONS]) {
    const place *head = &b->places[s->head];
    band row = rows(b, s)[head->y], column = columns(b, s)[head->x];
    runs[UP] = gap_before(column, head->y, b->height, b->wraps);
    runs[RIGHT] = gap_after(row, head->x, b->width, b->wraps);
    runs[DOWN] = gap_after(column, head->y, b->height, b->wraps);
    runs[LEFT] = gap_before(row, head->x, b->width, b->wraps);
}

/* senses.c */
void EVO_PER_ISA(evo_snake_name_inputs)(evo_model *model);
void EVO_PER_ISA(evo_snake_observe)(const evo_model *model, void *state, float *input, int stride);
/* picture.c */
void EVO_PER_ISA(evo_snake_draw)(const evo_batch *batch, int lane, evo_scene *scene);
