#include "common/search/covariance.h"

#include "common/search/kernels.h"

/* A pivot below this share of its variance is rounding error. */
static const double LEAST_PIVOT = 1e-15;

static size_t rows_of(const evo_covariance *covariance) {
    return covariance->diagonal ? 1 : covariance->n;
}

static size_t diagonal_at(const evo_covariance *covariance, size_t i) {
    return covariance->diagonal ? i : i * covariance->stride + i;
}

evo_status evo_covariance_create(evo_covariance *covariance, size_t n, bool diagonal) {
    *covariance = (evo_covariance){.n = n, .stride = evo_padded(n), .diagonal = diagonal};
    EVO_TRY(EVO_NEW(covariance->matrix, rows_of(covariance) * covariance->stride));
    return EVO_NEW(covariance->factor, rows_of(covariance) * covariance->stride);
}

void evo_covariance_free(evo_covariance *covariance) {
    free(covariance->matrix);
    free(covariance->factor);
}

void evo_covariance_reset(evo_covariance *covariance) {
    size_t size = rows_of(covariance) * covariance->stride * sizeof(double);
    memset(covariance->matrix, 0, size);
    for (size_t i = 0; i < covariance->n; i++) covariance->matrix[diagonal_at(covariance, i)] = 1;
    memcpy(covariance->factor, covariance->matrix, size);
    covariance->widest = 1;
}

void evo_covariance_shape(const evo_covariance *covariance, const double *normals, size_t count,
                          double *steps) {
    size_t n = covariance->n, stride = covariance->stride;
    if (covariance->diagonal) {
        for (size_t row = 0; row < count * stride; row += stride)
            for (size_t i = 0; i < n; i++)
                steps[row + i] = normals[row + i] * covariance->factor[i];
        return;
    }
    const evo_search_kernels *kernels = evo_kernels();
    for (size_t column = 0; column < n; column += EVO_BLOCK)
        kernels->multiply(&(evo_product){.out = steps + column,
                                         .left = normals,
                                         .right = covariance->factor + column,
                                         .rows = count,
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
    for (; column < covariance->n; column += EVO_BLOCK) {
        product.rows = EVO_MIN(end, column + EVO_BLOCK) - first;
        kernels->multiply(&product);
        product.out += EVO_BLOCK;
        product.right += EVO_BLOCK;
    }
}

void evo_covariance_learn(evo_covariance *covariance, double keep, const double *steps,
                          const double *weights, size_t count, double *scratch) {
    size_t n = covariance->n, stride = covariance->stride;
    double *matrix = covariance->matrix;
    if (covariance->diagonal) {
        for (size_t i = 0; i < n; i++) matrix[i] *= keep;
        for (size_t k = 0; k < count; k++, steps += stride)
            for (size_t i = 0; i < n; i++) matrix[i] += weights[k] * steps[i] * steps[i];
        return;
    }
    for (size_t k = 0; k < count; k++)
        for (size_t i = 0; i < n; i++) scratch[k * stride + i] = weights[k] * steps[k * stride + i];
    evo_product update = {
        .out = matrix, .left = scratch, .right = steps, .inner = count, .keep = keep, .scale = 1};
    add_products(covariance, update, 0, n);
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

evo_status evo_covariance_arrays(evo_covariance *covariance, evo_archive *archive) {
    size_t rows = rows_of(covariance), stride = covariance->stride;
    EVO_TRY(evo_archive_reals(archive, "covariance", rows, stride, covariance->matrix));
    EVO_TRY(evo_archive_reals(archive, "factor", rows, stride, covariance->factor));
    return evo_archive_reals(archive, "widest", 1, 1, &covariance->widest);
}
