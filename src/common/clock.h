/* The clock may decide when to stop and who plays what, never a result. */
#pragma once

#include <time.h>

static inline double evo_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}
