/* Snake's settings and state, shared by its rules, its observation and its drawing. The heads move
 * in lanes. Each body lies on its own bitboard, which is changed a lane at a time. */
#pragma once

#include "board.h"
#include <evocade/lane_game.h>

enum { STRAIGHT, TURN_RIGHT, TURN_LEFT, MOVES };
enum { BASIC, SPACE }; /* the observations */

typedef struct snake_settings {
    int width, height, observation, max_steps, patience;
    bool walls;
    double food_reward, death_reward, nearer_reward, farther_reward, step_reward;
    double survival_bonus, loop_penalty;
    /* Worked out by `open`: the whole reward of each kind of step. */
    float for_eating, for_moving[2][3]; /* [again since the last food][farther, level, nearer] */
} snake_settings;

/* A cell in each lane. */
typedef struct vcell {
    vi x, y, cell;
} vcell;

/* A batch's state. */
typedef struct snakes {
    vcell head, food;
    vi direction, length;
    vi hunger; /* steps since the last food */
    vu steps;
    vi unchecked_steps; /* steps since `open` was seen to be in one piece, up to UNKNOWN */
    vi flags;           /* the outcome's */
    band bodies[];
} snakes;

enum { UNKNOWN = 2 };

typedef struct body {
    evo_random32 random;
    int tail;
    /* The cells that the head may enter: all but the body's, and the tail's too, for the tail will
     * have left. The arrays below follow it. */
    band open[];
} body;

/* The cells entered since the last food. Kept only if there is a loop penalty. */
static inline band *visited(const board *b, body *s) { return s->open + b->bands + 1; }

/* For each cell of the body, the direction toward the head. */
static inline uint8_t *onward(const board *b, body *s) {
    return (uint8_t *)(visited(b, s) + b->bands);
}

/* The cells that are not open, again, with a word for each row and each column. Kept only for the
 * space observation. */
static inline band *rows(const board *b, body *s) { return (band *)(onward(b, s) + b->wall); }
static inline band *columns(const board *b, body *s) { return rows(b, s) + b->height; }

static inline size_t body_size(const evo_model *model) {
    return (model->state_size - sizeof(snakes)) / LANES;
}

static inline body *body_of(const evo_batch *batch, unsigned lane) {
    return (body *)((char *)((snakes *)batch->state)->bodies + lane * body_size(batch->model));
}

/* Quarter turns to the right, for each move. */
static const int TURNS[MOVES] = {0, 1, 3};

static inline int turned(int direction, int move) { return (direction + TURNS[move]) % DIRECTIONS; }

LANE_INLINE vi wrapped(vi coordinate, int size) {
    coordinate = vi_select(vi_equal(coordinate, vi_of(size)), vi_of(0), coordinate);
    return vi_select(vi_less(coordinate, vi_of(0)), vi_of(size - 1), coordinate);
}

/* What `next` and `places` give, in lanes. Only a direction's lowest two bits count. */
LANE_INLINE vcell beside(const board *b, vcell from, vi direction) {
    vi sign = 1 - (direction & 2), sideways = -(direction & 1);
    vi x = from.x + (sign & sideways), y = from.y - (sign & ~sideways);
    vcell to = {wrapped(x, b->width), wrapped(y, b->height), {0}};
    to.cell = to.y * b->width + to.x + (to.y * b->bands_per_row >> 16) * b->band_slack;
    if (b->wraps) return to;
    vmask inside = vi_equal(x, to.x) & vi_equal(y, to.y);
    to.x = vi_select(inside, x, vi_of(b->places[b->wall].x));
    to.cell = vi_select(inside, to.cell, vi_of(b->wall));
    return to;
}

/* Counted within the board, even if it wraps. */
LANE_INLINE vi distance(vcell from, vcell to) {
    return vi_max(from.x - to.x, to.x - from.x) + vi_max(from.y - to.y, to.y - from.y);
}

/* words[at[lane]] in each lane. */
LANE_INLINE vu gather(const void *words, vi at) {
#if LANES == 16
    return (vu)_mm512_i32gather_epi32((__m512i)at, words, 4);
#elif LANES == 8
    return (vu)_mm256_i32gather_epi32(words, (__m256i)at, 4);
#else
    typedef uint32_t word __attribute__((may_alias));
    vu found = {0};
    for (int lane = 0; lane < LANES; lane++) found[lane] = ((const word *)words)[at[lane]];
    return found;
#endif
}

/* The live lanes in which that lane's cell is open. */
LANE_INLINE unsigned open_lanes(const evo_batch *batch, vi cell) {
    if (!(batch->live & (batch->live - 1))) { /* a lone episode would wait for the gather */
        int lane = batch->live ? __builtin_ctz(batch->live) : 0;
        return batch->live * has_cell(body_of(batch, lane)->open, cell[lane]);
    }
    vi first_words = vi_lane_numbers() * (int)(body_size(batch->model) / sizeof(uint32_t));
    vu words = gather(body_of(batch, 0)->open, first_words + (cell >> 5));
    return batch->live & vmask_bits(vi_less((vi)(words << (vu)(~cell & 31)), vi_of(0)));
}

/* How many open cells lie in a line from the head, in each direction. */
static inline void measure_runs(const board *b, body *s, int x, int y, int runs[DIRECTIONS]) {
    band row = rows(b, s)[y], column = columns(b, s)[x];
    runs[UP] = gap_before(column, y, b->height, b->wraps);
    runs[RIGHT] = gap_after(row, x, b->width, b->wraps);
    runs[DOWN] = gap_after(column, y, b->height, b->wraps);
    runs[LEFT] = gap_before(row, x, b->width, b->wraps);
}
