/* CMA-ES's covariance matrix C, with a Cholesky factor U (C = U'U) in place of the usual
 * eigendecomposition (Krause, Arbonès and Igel 2016). Vectors are rows, `stride` apart. */
#pragma once

#include "common/search/optimiser.h"

typedef struct evo_covariance {
    size_t n, stride;
    bool diagonal;           /* then each matrix is one row */
    double *matrix, *factor; /* upper triangles; the factor may lag behind */
    double *scratch;         /* for updates, unless it is diagonal */
    double widest;           /* the largest deviation along an axis, as last factored */
} evo_covariance;

/* An update takes at most `most_steps` steps. */
evo_status evo_covariance_create(evo_covariance *covariance, size_t n, size_t most_steps,
                                 bool diagonal);
void evo_covariance_free(evo_covariance *covariance);
/* To the identity. */
void evo_covariance_reset(evo_covariance *covariance);

/* Turns standard normal rows into rows with this covariance. */
void evo_covariance_transform(const evo_covariance *covariance, const double *normals, size_t count,
                              double *steps);
/* C = keep * C + the sum of weights[k] * steps[k]' * steps[k]. */
void evo_covariance_update(evo_covariance *covariance, double keep, const double *steps,
                           const double *weights, size_t count);
/* False if C has degenerated; reset it then. */
bool evo_covariance_factor(evo_covariance *covariance);

evo_status evo_covariance_serialise(evo_covariance *covariance, evo_serialiser *serialiser);
