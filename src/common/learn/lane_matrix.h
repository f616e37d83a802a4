/* Products and transposes of small matrices, for lane code. */
#pragma once

#include "common/memory.h"
#include <evocade/lanes.h>

/* Writes only the first `count` lanes, from 1 to LANES. */
LANE_INLINE void vf_store_first(float *target, vf x, int count) {
#if LANES == 16
    _mm512_mask_storeu_ps(target, (1U << count) - 1, x);
#else
    if (count == LANES) vf_store(target, x);
    for (int lane = 0; count < LANES && lane < count; lane++) target[lane] = x[lane];
#endif
}

/* Fills two vectors with a[0], b[0], a[1], b[1] and so on. */
LANE_INLINE void vf_interleave(vf a, vf b, vf *interleaved) {
#if LANES == 16
    const vi from = {0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23};
    interleaved[0] = _mm512_permutex2var_ps(a, (__m512i)from, b);
    interleaved[1] = _mm512_permutex2var_ps(a, (__m512i)(from + 8), b);
#elif LANES == 8
    vf low = _mm256_unpacklo_ps(a, b), high = _mm256_unpackhi_ps(a, b);
    interleaved[0] = _mm256_permute2f128_ps(low, high, 0x20);
    interleaved[1] = _mm256_permute2f128_ps(low, high, 0x31);
#elif LANES == 4
    interleaved[0] = vzip1q_f32(a, b);
    interleaved[1] = vzip2q_f32(a, b);
#else
    interleaved[0] = a;
    interleaved[1] = b;
#endif
}

/* Each perfect shuffle moves one bit of an item's row number into its column number. */
LANE_INLINE void vf_transpose(vf square[LANES]) {
#pragma GCC unroll 4
    for (int bit = 1; bit < LANES; bit *= 2) {
        vf interleaved[LANES + 1];
#pragma GCC unroll 8
        for (int i = 0; i < LANES / 2; i++)
            vf_interleave(square[i], square[i + LANES / 2], &interleaved[2 * i]);
#pragma GCC unroll 16
        for (int i = 0; i < LANES; i++) square[i] = interleaved[i];
    }
}

/* Its rows are where `rows` points, or if that is NULL, `stride` apart from `first` on. */
typedef struct matrix {
    int height, width;
    const float *const *rows;
    const float *first;
    size_t stride;
} matrix;

/* The target's rows are filled up to whole vectors with copies of their last item. */
LANE_INLINE void transpose(matrix source, float *target, size_t stride) {
    for (int top = 0; top < source.height; top += LANES)
        for (int left = 0; left < source.width; left += LANES) {
            int count = EVO_MIN(LANES, source.width - left);
            vf square[LANES];
#pragma GCC unroll 16
            for (int i = 0; i < LANES; i++) {
                int row = EVO_MIN(top + i, source.height - 1);
                const float *items =
                    source.rows ? source.rows[row] : source.first + row * source.stride;
                square[i] =
                    count == LANES ? vf_load(items + left) : vf_load_first(items + left, count);
            }
            vf_transpose(square);
#pragma GCC unroll 16
            for (int i = 0; i < LANES; i++)
                if (i < count) vf_store(target + (left + i) * stride + top, square[i]);
        }
}

/* c[row][column] is the sum over k of a[row][k] * b[k][column]. Lanes are columns, so each sum
 * runs by rising k in one lane, whatever their number. The rows of b are whole vectors long. */
typedef struct product {
    int rows, columns, depth;
    const float *a, *b;
    float *c;
    const int32_t *terms; /* if not NULL, the `depth` values that k takes */
    size_t a_row_stride, a_depth_stride, b_stride, c_stride;
} product;

/* A tile's sums stay in registers, of which AVX2 has 16 and the others 32. */
enum { TILE_ROWS = LANES == 8 ? 6 : 8, TILE_VECTORS = 2 };

LANE_INLINE void multiply_tile(const product *p, int top, int left, int rows, int vectors) {
    vf sums[TILE_ROWS][TILE_VECTORS] = {0};
    for (int term = 0; term < p->depth; term++) {
        size_t k = p->terms ? p->terms[term] : term;
        const float *a = p->a + top * p->a_row_stride + k * p->a_depth_stride;
        const float *b = p->b + left + k * p->b_stride;
#pragma GCC unroll 8
        for (int row = 0; row < rows; row++)
#pragma GCC unroll 2
            for (int v = 0; v < vectors; v++)
                sums[row][v] =
                    vf_fma(vf_of(a[row * p->a_row_stride]), vf_load(b + v * LANES), sums[row][v]);
    }
    int last = EVO_MIN(LANES, p->columns - left - (vectors - 1) * LANES);
#pragma GCC unroll 8
    for (int row = 0; row < rows; row++)
#pragma GCC unroll 2
        for (int v = 0; v < vectors; v++)
            vf_store_first(p->c + (top + row) * p->c_stride + left + v * LANES, sums[row][v],
                           v == vectors - 1 ? last : LANES);
}

LANE_INLINE void multiply_rows(const product *p, int top, int rows) {
    int left = 0;
    for (; p->columns - left > LANES; left += 2 * LANES) multiply_tile(p, top, left, rows, 2);
    if (left < p->columns) multiply_tile(p, top, left, rows, 1);
}

LANE_INLINE void multiply(product p) {
    int top = 0;
    for (; p.rows - top >= TILE_ROWS; top += TILE_ROWS) multiply_rows(&p, top, TILE_ROWS);
    for (; p.rows - top >= 4; top += 4) multiply_rows(&p, top, 4);
    switch (p.rows - top) {
    case 3: multiply_rows(&p, top, 3); break;
    case 2: multiply_rows(&p, top, 2); break;
    case 1: multiply_rows(&p, top, 1); break;
    default: break;
    }
}
