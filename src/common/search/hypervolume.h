/* The measure of a front: how much of objective space it dominates. */
#pragma once

#include "common/error.h"

#include <stddef.h>

/* The volume between `reference` and points[count][objectives], for 2 to 4 objectives. Points that
 * do not lie above the reference in each add nothing. */
evo_status evo_hypervolume(const double *points, size_t count, size_t objectives,
                           const double *reference, double *volume);
