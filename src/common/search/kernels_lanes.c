#include "common/search/kernels.h"
#include <evocade/lanes.h>

/* Doubles in a vector as wide as the lane type. */
#define WIDTH (LANES > 1 ? LANES / 2 : 2)
typedef double vd __attribute__((vector_size(8 * WIDTH), aligned(8), may_alias));
typedef int64_t vl __attribute__((vector_size(8 * WIDTH)));

static void rank(const double *keys, size_t count, uint32_t *order) {
    for (size_t first = 0; first < count; first += WIDTH) {
        vd mine = *(const vd *)(keys + first);
        size_t end = first + WIDTH < count ? first + WIDTH : count;
        vl ahead = {0}, index = {0}; /* a true comparison is -1 */
        for (int lane = 0; lane < WIDTH; lane++) index[lane] = (int64_t)first + lane;
        for (size_t i = 0; i < first; i++) ahead -= keys[i] >= mine;
        for (size_t i = first; i < end; i++) ahead -= (keys[i] == mine) & ((int64_t)i < index);
        for (size_t i = first; i < count; i++) ahead -= keys[i] > mine;
        for (size_t i = first; i < end; i++) order[ahead[i - first]] = (uint32_t)i;
    }
}

enum { VECTORS = EVO_BLOCK / WIDTH, ROWS_AT_ONCE = VECTORS > 2 ? 2 : 4 };

LANE_INLINE void multiply_rows(const evo_product *product, size_t first, int rows) {
    const double *left = product->left + first * product->left_row, *right = product->right;
    vd sums[ROWS_AT_ONCE][VECTORS] = {0};
    for (int row = 0; product->partial_sums && row < rows; row++)
        for (int v = 0; v < VECTORS; v++)
            sums[row][v] =
                ((const vd *)(product->partial_sums + (first + row) * product->stride))[v];
    for (size_t k = 0; k < product->inner; k++)
        for (int row = 0; row < rows; row++)
            for (int v = 0; v < VECTORS; v++)
                sums[row][v] += left[row * product->left_row + k * product->left_step] *
                                ((const vd *)(right + k * product->stride))[v];
    for (int row = 0; row < rows; row++) {
        vd *out = (vd *)(product->out + (first + row) * product->stride);
        for (int v = 0; v < VECTORS; v++)
            out[v] = product->keep * out[v] + product->scale * sums[row][v];
    }
}

static void multiply(const evo_product *product) {
    const evo_product copy = *product; /* a copy cannot alias the output */
    size_t row = 0;
    for (; row + ROWS_AT_ONCE <= copy.rows; row += ROWS_AT_ONCE)
        multiply_rows(&copy, row, ROWS_AT_ONCE);
    for (; row < copy.rows; row++) multiply_rows(&copy, row, 1);
}

static void swap(double *first, double *second, size_t count, uint64_t mask) {
    vl bit = {0};
    for (int lane = 0; lane < WIDTH; lane++) bit[lane] = 1 << lane;
    size_t i = 0;
    for (; i + WIDTH <= count; i += WIDTH, mask >>= WIDTH) {
        vd *a = (vd *)(first + i), *b = (vd *)(second + i);
        vl change = ((vl)*a ^ (vl)*b) & ((bit & (int64_t)mask) != 0);
        *a = (vd)((vl)*a ^ change);
        *b = (vd)((vl)*b ^ change);
    }
    EVO_EACH_LANE (lane, mask & ((1U << (count - i)) - 1)) {
        double a = first[i + lane];
        first[i + lane] = second[i + lane];
        second[i + lane] = a;
    }
}

static int32_t deepest(const int32_t *matrix, size_t stride, size_t rows, size_t last) {
    vi most = {0};
    for (size_t column = 0; column < last; column += LANES) {
        vi lead = {0}; /* negative where the column exceeds the last in some row */
        for (size_t row = 1; row < rows; row++)
            lead |= matrix[row * stride + last] - *(const vi *)(matrix + row * stride + column);
        most = vi_max(most, *(const vi *)(matrix + column) | (lead & INT32_MIN));
    }
    return vi_largest(most);
}

const evo_search_kernels EVO_PER_ISA(evo_search_kernels) = {rank, multiply, swap, deepest};
