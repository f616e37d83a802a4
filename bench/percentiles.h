/* The spread of a benchmark's timings. */
#pragma once

#include <stdio.h>
#include <stdlib.h>

static inline int by_rising_value(const void *a, const void *b) {
    double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

/* Sorts the values, of which there is at least one. */
static inline void print_percentiles(const char *what, double *values, size_t count) {
    qsort(values, count, sizeof *values, by_rising_value);
    printf("%s: median %.3f, 99th percentile %.3f, most %.3f\n", what, values[count / 2],
           values[count * 99 / 100], values[count - 1]);
}
