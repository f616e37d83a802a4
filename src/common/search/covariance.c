#include "common/search/covariance.h"

#include "common/search/kernels.h"

/* A pivot below this share of its variance is rounding error. */
static const double LEAST_PIVOT = 1e-15;

/* A product passes over its rows many times, so a large population is taken in parts. */
enum { ROWS_IN_CACHE = 128 };

static size_t rows_of(const evo_covariance *covariance) {
    return covariance->diagonal ? 1 : covariance->n;
}

static size_t diagonal_at(const evo_covariance *covariance, size_t i) {
    return covariance->diagonal ? i : i * covariance->stride + i;
}

evo_status evo_covariance_create(evo_covariance *covariance, size_t n, size_t most_steps,
                                 bool diagonal) {
    *covariance = (evo_covariance){.n = n, .stride = evo_padded(n), .diagonal = diagonal};
    EVO_TRY(EVO_NEW(covariance->matrix, rows_of(covariance) * covariance->stride));
    if (!diagonal)
        EVO_TRY(EVO_NEW(covariance->scratch,
                        EVO_MIN(most_steps, ROWS_IN_CACHE + n) * covariance->stride));
    return EVO_NEW(covariance->factor, rows_of(covariance) * covariance->stride);
}

void evo_covariance_free(evo_covariance *covariance) {
    free(covariance->matrix);
    free(covariance->factor);
    free(covariance->scratch);
}

void evo_covariance_reset(evo_covariance *covariance) {
    size_t size = rows_of(covariance) * covariance->stride * sizeof(double);
    memset(covariance->matrix, 0, size);
    for (size_t i = 0; i < covariance->n; i++) covariance->matrix[diagonal_at(covariance, i)] = 1;
    memcpy(covariance->factor, covariance->matrix, size);
    covariance->widest = 1;
}

void evo_covariance_transform(const evo_covariance *covariance, const double *normals, size_t count,
                              double *steps) {
    size_t n = covariance->n, stride = covariance->stride;
    if (covariance->diagonal) {
        for (size_t row = 0; row < count * stride; row += stride)
            for (size_t i = 0; i < n; i++)
                steps[row + i] = normals[row + i] * covariance->factor[i];
        return;
    }
    const evo_search_kernels *kernels = evo_kernels();
    for (size_t first = 0; first < count; first += ROWS_IN_CACHE)
        for (size_t column = 0; column < n; column += EVO_BLOCK)
            kernels->multiply(&(evo_product){.out = steps + first * stride + column,
                                             .left = normals + first * stride,
                                             .right = covariance->factor + column,
                                             .rows = EVO_MIN(ROWS_IN_CACHE, count - first),
                                             .inner = EVO_MIN(n, column + EVO_BLOCK),
                                             .stride = stride,
                                             .left_row = stride,
                                             .left_step = 1,
                                             .scale = 1});
}

/* On and above the diagonal, for rows first..end: out = keep * out + scale * left' * right. */
static void add_products(const evo_covariance *covariance, evo_product product, size_t first,
                         size_t end) {
    const evo_search_kernels *kernels = evo_kernels();
    size_t stride = covariance->stride, column = first / EVO_BLOCK * EVO_BLOCK;
    product.stride = product.left_step = stride;
    product.left_row = 1;
    product.left += first;
    product.out += first * stride + column;
    product.right += column;
    if (product.partial_sums) product.partial_sums += first * stride + column;
    for (; column < covariance->n; column += EVO_BLOCK) {
        product.rows = EVO_MIN(end, column + EVO_BLOCK) - first;
        kernels->multiply(&product);
        product.out += EVO_BLOCK;
        product.right += EVO_BLOCK;
        if (product.partial_sums) product.partial_sums += EVO_BLOCK;
    }
}

/* Completes the product with the sum of weights[k] * steps[k]' * steps[k], and works it out. */
static void add_steps(const evo_covariance *covariance, evo_product product, const double *steps,
                      const double *weights, size_t count) {
    size_t n = covariance->n, stride = covariance->stride;
    double *weighted = covariance->scratch;
    for (size_t k = 0; k < count; k++)
        for (size_t i = 0; i < n; i++)
            weighted[k * stride + i] = weights[k] * steps[k * stride + i];
    product.left = weighted;
    product.right = steps;
    product.inner = count;
    product.scale = 1;
    add_products(covariance, product, 0, n);
}

void evo_covariance_update(evo_covariance *covariance, double keep, const double *steps,
                           const double *weights, size_t count) {
    size_t n = covariance->n, stride = covariance->stride;
    double *matrix = covariance->matrix;
    if (covariance->diagonal) {
        for (size_t i = 0; i < n; i++) matrix[i] *= keep;
        for (size_t k = 0; k < count; k++, steps += stride)
            for (size_t i = 0; i < n; i++) matrix[i] += weights[k] * steps[i] * steps[i];
        return;
    }
    evo_product update = {.out = matrix, .keep = keep};
    if (count > ROWS_IN_CACHE + n) {
        double *sums = covariance->scratch + ROWS_IN_CACHE * stride;
        memset(sums, 0, n * stride * sizeof *sums);
        for (; count > ROWS_IN_CACHE; count -= ROWS_IN_CACHE) {
            add_steps(covariance, (evo_product){.out = sums, .partial_sums = sums}, steps, weights,
                      ROWS_IN_CACHE);
            steps += ROWS_IN_CACHE * stride;
            weights += ROWS_IN_CACHE;
        }
        update.partial_sums = sums;
    }
    add_steps(covariance, update, steps, weights, count);
}

/* Takes what the factor's finished rows from..first explain out of its rows first..end. */
static void eliminate(const evo_covariance *covariance, size_t from, size_t first, size_t end) {
    if (from == first) return;
    const double *finished = covariance->factor + from * covariance->stride;
    evo_product update = {.out = covariance->factor,
                          .left = finished,
                          .right = finished,
                          .inner = first - from,
                          .keep = 1,
                          .scale = -1};
    add_products(covariance, update, first, end);
}

static bool cholesky(evo_covariance *covariance) {
    size_t n = covariance->n, stride = covariance->stride;
    memcpy(covariance->factor, covariance->matrix, n * stride * sizeof(double));
    for (size_t i = 0; i < n; i++) {
        size_t panel = i / EVO_BLOCK * EVO_BLOCK;
        if (i == panel) eliminate(covariance, 0, panel, EVO_MIN(n, panel + EVO_BLOCK));
        eliminate(covariance, panel, i, i + 1);
        double *row = covariance->factor + i * stride;
        if (!(row[i] > LEAST_PIVOT * covariance->matrix[i * stride + i])) return false;
        double scale = 1 / sqrt(row[i]);
        for (size_t j = panel; j < i; j++) row[j] = 0;
        for (size_t j = i; j < n; j++) row[j] *= scale;
    }
    return true;
}

bool evo_covariance_factor(evo_covariance *covariance) {
    double largest = 0;
    for (size_t i = 0; i < covariance->n; i++) {
        double variance = covariance->matrix[diagonal_at(covariance, i)];
        if (!(variance > 1 / EVO_FAR && variance < EVO_FAR)) return false;
        largest = EVO_MAX(largest, variance);
        if (covariance->diagonal) covariance->factor[i] = sqrt(variance);
    }
    covariance->widest = sqrt(largest);
    return covariance->diagonal || cholesky(covariance);
}

evo_status evo_covariance_serialise(evo_covariance *covariance, evo_serialiser *serialiser) {
    size_t rows = rows_of(covariance), stride = covariance->stride;
    EVO_TRY(evo_serialise_reals(serialiser, "covariance", rows, stride, covariance->matrix));
    EVO_TRY(evo_serialise_reals(serialiser, "factor", rows, stride, covariance->factor));
    return evo_serialise_reals(serialiser, "widest", 1, 1, &covariance->widest);
}
