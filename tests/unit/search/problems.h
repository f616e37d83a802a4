/* The literature's test problems, which are minimised, and loops that run an optimiser on them. */
#pragma once

#include "common/search/search.h"

#include <math.h>

typedef double test_function(const double *x, size_t n);

static inline double sphere(const double *x, size_t n) {
    double sum = 0;
    for (size_t i = 0; i < n; i++) sum += x[i] * x[i];
    return sum;
}

/* Of condition 1e6. */
static inline double ellipsoid(const double *x, size_t n) {
    double sum = 0, scale = 1, ratio = pow(1e6, 1 / (double)(n - 1));
    for (size_t i = 0; i < n; i++, scale *= ratio) sum += scale * x[i] * x[i];
    return sum;
}

static inline double rosenbrock(const double *x, size_t n) {
    double sum = 0;
    for (size_t i = 0; i + 1 < n; i++)
        sum += 100 * (x[i + 1] - x[i] * x[i]) * (x[i + 1] - x[i] * x[i]) + (1 - x[i]) * (1 - x[i]);
    return sum;
}

enum { MOST_POINTS = 4096 };

/* One generation. Returns its least value. */
static inline double descend(evo_search *search, test_function *function) {
    static double fitness[MOST_POINTS];
    const double *points;
    size_t count = evo_search_ask(search, &points), n = search->problem.dimensions;
    double least = INFINITY;
    for (size_t i = 0; i < count; i++) {
        fitness[i] = -function(points + i * n, n);
        if (-fitness[i] < least) least = -fitness[i];
    }
    evo_search_tell(search, fitness);
    return least;
}

/* Counts whole generations. Infinite if the budget runs out. */
static inline double evaluations_to_reach(evo_search *search, test_function *function,
                                          double target, size_t budget) {
    for (size_t spent = 0; spent < budget;) {
        spent += search->count;
        if (descend(search, function) < target) return (double)spent;
    }
    return INFINITY;
}

static inline int by_value(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* Of an odd count. */
static inline double median(double *values, size_t count) {
    qsort(values, count, sizeof *values, by_value);
    return values[count / 2];
}

/* The median of `seeds` (at most 101) from sigma 0.5, as pycma's figures were taken. */
static inline double median_evaluations(evo_search *search, test_function *function, size_t seeds) {
    double start[128], evaluations[101];
    for (size_t i = 0; i < EVO_COUNT(start); i++) start[i] = function != rosenbrock;
    for (size_t seed = 0; seed < seeds; seed++) {
        evo_search_restart(search, seed + 1, start, 1);
        evaluations[seed] = evaluations_to_reach(search, function, 1e-8, 100000);
    }
    return median(evaluations, seeds);
}
