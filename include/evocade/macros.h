/* Small things that games and Evocade share. */
#pragma once

#include <stdbool.h>

#define EVO_PI 3.14159265358979323846

#define EVO_COUNT(array) (sizeof(array) / sizeof(array)[0])
#define EVO_MIN(a, b) ((a) < (b) ? (a) : (b))
#define EVO_MAX(a, b) ((a) > (b) ? (a) : (b))

enum { EVO_MAX_LANES = 16 };

/* Visits each set bit of a mask of lanes, lowest first. */
#define EVO_EACH_LANE(lane, mask)                                                                  \
    for (unsigned lane##_left = (mask), (lane) = 0;                                                \
         lane##_left && ((lane) = __builtin_ctz(lane##_left), true);                               \
         lane##_left &= lane##_left - 1)
