/* The optimisers' hot loops, compiled for each instruction set. All give the same bits. */
#pragma once

#include "common/isa.h"

#include <stddef.h>
#include <stdint.h>

/* A padded array is a whole number of blocks long. */
enum { EVO_BLOCK = 8 };

static inline size_t evo_padded(size_t count) {
    return (count + EVO_BLOCK - 1) / EVO_BLOCK * EVO_BLOCK;
}

/* One block of columns of `out = keep * out + scale * left * right`. The rows of `out` and `right`
 * are `stride` apart; left[row][k] is left[row * left_row + k * left_step]. */
typedef struct evo_product {
    double *out;
    const double *left, *right;
    const double *partial_sums; /* NULL, or sums over earlier k to go on from, laid out as `out` */
    size_t rows, inner, stride, left_row, left_step;
    double keep, scale;
} evo_product;

typedef struct evo_search_kernels {
    /* Orders padded keys, the largest first and ties by index, in time count^2. */
    void (*rank)(const double *keys, size_t count, uint32_t *order);
    /* Each sum runs over k in rising order. */
    void (*multiply)(const evo_product *product);
    /* Swaps those of the first `count` items, at most 64, that the mask has a bit for. */
    void (*swap)(double *first, double *second, size_t count, uint64_t mask);
    /* Of an aligned matrix[rows][stride]: the largest value in row 0 among the columns that in no
     * other row exceed column `last`. Row 0 is zero from `last` on. */
    int32_t (*deepest)(const int32_t *matrix, size_t stride, size_t rows, size_t last);
} evo_search_kernels;

EVO_ISA_DECLARE(evo_search_kernels, evo_search_kernels);

static inline const evo_search_kernels *evo_kernels(void) {
    return EVO_ISA_PICK(evo_search_kernels);
}
