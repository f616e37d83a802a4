/* Products that skip zeros, which most of a ReLU network's values and deltas are. Zero times a
 * finite number leaves a sum as it is, so the bits are those of the full product. */
#pragma once

#include "common/learn/lane_matrix.h"

LANE_INLINE unsigned zero_lanes(vf x) { return vmask_bits(vf_equal(x, vf_of(0))); }

/* As `multiply`, without the rows of b that are all zero. `list` has room for the depth. */
static inline void multiply_nonzero_rows(product p, int32_t *list) {
    int listed = 0;
    for (int k = 0; k < p.depth; k++) {
        vi any = {0};
        for (int i = 0; i < p.columns; i += LANES) any |= (vi)vf_load(p.b + k * p.b_stride + i);
        list[listed] = k;
        listed += zero_lanes((vf)any) != ALL_LANES;
    }
    p.depth = listed;
    p.terms = list;
    multiply(p);
}

LANE_INLINE bool all_finite(const float *items, size_t count) {
    vi any = {0};
    for (size_t i = 0; i < count; i += LANES) any |= (vi)(vf_load(items + i) * 0);
    return zero_lanes((vf)any) == ALL_LANES;
}

/* A panel is a block of b that stays in the first-level cache while all rows of a pass over it.
 * A row's sums stay in registers. */
enum { PANEL_DEPTH = 32, PANEL_VECTORS = LANES == 8 ? 8 : 16, PANEL_WIDTH = PANEL_VECTORS * LANES };
typedef vf panel_row[PANEL_VECTORS];

/* Copies the panel to `room`, unless it lies in one aligned piece already. */
LANE_INLINE const panel_row *fetch_panel(const float *b, size_t stride, int depth,
                                         panel_row *room) {
    if (stride == PANEL_WIDTH && (uintptr_t)b % sizeof(vf) == 0) return (const panel_row *)b;
    for (int k = 0; k < depth; k++, b += stride)
#pragma GCC unroll 16
        for (int v = 0; v < PANEL_VECTORS; v++) room[k][v] = vf_load(b + v * LANES);
    return room;
}

/* A bit for each of the first `count` items that is not zero. */
LANE_INLINE uint32_t nonzero_items(const float *items, int count) {
    uint32_t zeros = 0;
    for (int i = 0; i < count; i += LANES) zeros |= zero_lanes(vf_load(items + i)) << i;
    return ~zeros & UINT32_MAX >> (PANEL_DEPTH - count);
}

LANE_INLINE void add_panel(const product *p, int first, int left) {
    int depth = EVO_MIN(PANEL_DEPTH, p->depth - first);
    panel_row room[PANEL_DEPTH];
    const panel_row *b = fetch_panel(p->b + first * p->b_stride + left, p->b_stride, depth, room);
    for (int row = 0; row < p->rows; row++) {
        const float *a = p->a + row * p->a_row_stride + first;
        float *c = p->c + row * p->c_stride + left;
        panel_row sums;
#pragma GCC unroll 16
        for (int v = 0; v < PANEL_VECTORS; v++) sums[v] = first ? vf_load(c + v * LANES) : vf_of(0);
        EVO_EACH_LANE (k, nonzero_items(a, depth))
#pragma GCC unroll 16
            for (int v = 0; v < PANEL_VECTORS; v++) sums[v] = vf_fma(vf_of(a[k]), b[k][v], sums[v]);
#pragma GCC unroll 16
        for (int v = 0; v < PANEL_VECTORS; v++) vf_store(c + v * LANES, sums[v]);
    }
}

/* As `multiply`, for columns that fill whole panels. The rows of a are whole vectors long, and have
 * their items side by side. */
static inline void multiply_sparse(product p) {
    for (int left = 0; left < p.columns; left += PANEL_WIDTH)
        for (int first = 0; first < p.depth; first += PANEL_DEPTH) add_panel(&p, first, left);
}
