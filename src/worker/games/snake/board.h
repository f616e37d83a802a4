/* Snake's board: its cells, their neighbours, and sets of cells as bitboards.
 *
 * A bitboard is an array of bands. A band is a 128-bit word that holds as many whole rows as fit,
 * so a small board is one word and a large one is a word a row. A cell is the number of its bit. */
#pragma once

#include <evocade/macros.h>

#include <stdint.h>
#include <stdlib.h>

typedef unsigned __int128 band;

enum { BAND_BITS = 128, MAX_SIDE = BAND_BITS };
enum { UP, RIGHT, DOWN, LEFT, DIRECTIONS }; /* clockwise */

typedef struct place {
    uint16_t next[DIRECTIONS];
    int16_t x, y;
} place;

typedef struct board {
    int width, height, cells;
    bool wraps;
    int bands, rows_per_band;
    int bands_per_row; /* in 65,536ths, so that lanes can divide by multiplying */
    int band_slack;    /* the bits of a band that hold no cell */
    int wall;          /* the cell past every edge. It has a band to itself, which stays empty */
    band first_column, last_column, first_row;
    band all[MAX_SIDE];
    place places[]; /* [wall + 1] */
} board;

static inline int cell_at(const board *b, int x, int y) {
    if (b->wraps) {
        x = (x + b->width) % b->width;
        y = (y + b->height) % b->height;
    }
    if (x < 0 || x >= b->width || y < 0 || y >= b->height) return b->wall;
    return y / b->rows_per_band * BAND_BITS + y % b->rows_per_band * b->width + x;
}

/* Single cells are reached by halves of bands, which is quicker than shifting whole ones. */
typedef uint64_t half_band __attribute__((may_alias));
_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "a band's low half must come first");

static inline bool has_cell(const band *set, unsigned cell) {
    return ((const half_band *)set)[cell / 64] >> cell % 64 & 1;
}

static inline void add_cell(band *set, unsigned cell) {
    ((half_band *)set)[cell / 64] |= UINT64_C(1) << cell % 64;
}

static inline void flip_cell(band *set, unsigned cell) {
    ((half_band *)set)[cell / 64] ^= UINT64_C(1) << cell % 64;
}

static inline int count_cells(const board *b, const band *set) {
    int count = 0;
    for (int i = 0; i < 2 * b->bands; i++)
        count += __builtin_popcountll(((const half_band *)set)[i]);
    return count;
}

/* In reading order, from 0. The set must have more than `n` cells. */
static inline int nth_cell(const band *set, int n) {
    const half_band *half = (const half_band *)set;
    int cell = 0;
    for (; n >= __builtin_popcountll(*half); half++, cell += 64) n -= __builtin_popcountll(*half);
    uint64_t bits = *half;
    while (n--) bits &= bits - 1;
    return cell + __builtin_ctzll(bits);
}

/* The clear bits next to set bit `at` of a line of `length`, up to its end or, if it wraps, on
 * from the other end. */
static inline int gap_after(band line, int at, int length, bool wraps) {
    band ahead = line >> at >> 1 | (wraps ? line : 1) << (length - 1 - at);
    return (uint64_t)ahead ? __builtin_ctzll(ahead) : 64 + __builtin_ctzll(ahead >> 64);
}

static inline int gap_before(band line, int at, int length, bool wraps) {
    band beyond = wraps ? line << (BAND_BITS - length) : (band)1 << (BAND_BITS - 1);
    band behind = line << (BAND_BITS - 1 - at) << 1 | beyond >> at;
    return behind >> 64 ? __builtin_clzll(behind >> 64) : 64 + __builtin_clzll(behind);
}

/* NULL if memory runs out. */
static inline board *board_create(int width, int height, bool wraps) {
    int rows_per_band = width < 64 ? EVO_MIN(BAND_BITS / width, height) : 1;
    int bands = (height + rows_per_band - 1) / rows_per_band, wall = bands * BAND_BITS;
    board *b = calloc(1, sizeof(board) + (wall + 1) * sizeof(place));
    if (!b) return NULL;
    *b = (board){width, height, width * height, wraps, bands, rows_per_band, .wall = wall};
    b->bands_per_row = (1 << 16) / rows_per_band + 1;
    b->band_slack = BAND_BITS - rows_per_band * width;
    /* The wall is placed far away, so that a move into it never nears the food. */
    b->places[wall] = (place){{wall, wall, wall, wall}, 4 * MAX_SIDE, 0};
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++) {
            int cell = cell_at(b, x, y);
            b->places[cell] = (place){{cell_at(b, x, y - 1), cell_at(b, x + 1, y),
                                       cell_at(b, x, y + 1), cell_at(b, x - 1, y)},
                                      x,
                                      y};
            add_cell(b->all, cell);
            if (x == 0) add_cell(&b->first_column, cell % BAND_BITS);
            if (x == width - 1) add_cell(&b->last_column, cell % BAND_BITS);
            if (y == 0) add_cell(&b->first_row, cell);
        }
    return b;
}

/* Shifts by 1 to 63 bits. Compilers' own shifts of a band take twice as long. */
static inline band shift_up(band x, int bits) {
    uint64_t low = x, high = x >> 64;
    return (band)(high << bits | low >> (64 - bits)) << 64 | low << bits;
}

static inline band shift_down(band x, int bits) {
    uint64_t low = x, high = x >> 64;
    return (band)(high >> bits) << 64 | (low >> bits | high << (64 - bits));
}

/* Grows `reached` through one band's `open` cells until it stops. */
static inline band flood_band(const board *b, band open, band reached) {
    int row = b->width, across = b->width - 1;
    band from_left = open & ~b->first_column, from_right = open & ~b->last_column;
    for (band before = 0; before != reached;) {
        before = reached;
        reached |= (before << 1 & from_left) | (before >> 1 & from_right);
        if (b->rows_per_band > 1)
            reached |= (shift_up(before, row) | shift_down(before, row)) & open;
        if (b->wraps)
            reached |=
                ((before & b->first_column) << across | (before & b->last_column) >> across) & open;
    }
    return reached;
}

/* How far a band's last row is from its first, in bits. */
static inline int last_row_shift(const board *b, int index) {
    return (EVO_MIN(b->rows_per_band, b->height - index * b->rows_per_band) - 1) * b->width;
}

/* Sets `region` to the `open` cells that can be reached from `start`, which is one of them. */
static inline void flood(const board *b, const band *open, int start, band *region) {
    uint8_t pending[MAX_SIDE]; /* bands that have new cells to spread from */
    band is_pending = 0;
    int count = 0;
    add_cell(&is_pending, start / BAND_BITS);
    for (int i = 0; i < b->bands; i++) region[i] = 0;
    add_cell(region, start);
    pending[count++] = start / BAND_BITS;
    while (count) {
        int at = pending[--count];
        flip_cell(&is_pending, at);
        region[at] = flood_band(b, open[at], region[at]);
        for (int to = at - 1; to <= at + 1; to += 2) {
            bool round_the_edge = to < 0 || to == b->bands;
            if (round_the_edge && !b->wraps) continue;
            int other = round_the_edge ? b->bands - 1 - at : to;
            band touched = to < at ? (region[at] & b->first_row) << last_row_shift(b, other)
                                   : region[at] >> last_row_shift(b, at);
            band fresh = touched & open[other] & ~region[other];
            if (!fresh) continue;
            region[other] |= fresh;
            if (!has_cell(&is_pending, other)) pending[count++] = other;
            add_cell(&is_pending, other);
        }
    }
}
