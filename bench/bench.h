/* What the benchmarks' programs share: the clock, their arguments, and how they answer. */
#pragma once

#include "common/isa.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* Of all threads. */
static inline double cpu_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static inline int whole(const char *word) { return (int)strtol(word, NULL, 10); }

/* The answer that common/programs.py reads. */
static inline evo_status print_sample(double work, double seconds) {
    printf("{\"work\": %.0f, \"seconds\": %.9f}\n", work, seconds);
    return EVO_OK;
}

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

/* Calls `measure` with the program's arguments, less its name and a last `--isa NAME`. */
static inline int bench_main(int argc, char **argv, evo_status measure(int count, char **words)) {
    bool forced = argc > 2 && strcmp(argv[argc - 2], "--isa") == 0;
    evo_status status = forced ? evo_isa_force(argv[argc - 1]) : EVO_OK;
    if (status == EVO_OK) status = measure(argc - (forced ? 3 : 1), argv + 1);
    if (status != EVO_OK) fprintf(stderr, "%s\n", evo_last_error());
    return (int)status;
}
