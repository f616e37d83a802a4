/* Cuts the volume into slabs along the last objective, down to an area that grows point by point.
 */
#include "common/search/hypervolume.h"

#include "common/memory.h"

#include <math.h>

/* Its distance above the reference. Objectives that the problem lacks are 1. */
typedef struct corner {
    double x, y, z, w;
} corner;

/* The outline of an area: by falling x, and so by rising y. */
typedef struct staircase {
    corner *steps;
    size_t count;
    double area;
} staircase;

static void add_step(staircase *stairs, corner point) {
    corner *steps = stairs->steps;
    size_t first = 0;
    for (size_t end = stairs->count; first < end;) {
        size_t middle = (first + end) / 2;
        if (steps[middle].x > point.x)
            first = middle + 1;
        else
            end = middle;
    }
    double level = first ? steps[first - 1].y : 0, edge = point.x;
    if (level >= point.y) return;
    size_t end = first;
    for (; end < stairs->count && steps[end].y <= point.y; end++) {
        stairs->area += (edge - steps[end].x) * (point.y - level);
        edge = steps[end].x;
        level = steps[end].y;
    }
    stairs->area += (edge - (end < stairs->count ? steps[end].x : 0)) * (point.y - level);
    memmove(steps + first + 1, steps + end, (stairs->count - end) * sizeof *steps);
    steps[first] = point;
    stairs->count += first + 1 - end;
}

/* In x, y and z, of those corners, by falling z, that reach `w`. */
static double volume_at(const corner *corners, size_t count, double w, corner *steps) {
    staircase stairs = {steps, 0, 0};
    double volume = 0;
    for (size_t i = 0; i < count; i++) {
        if (corners[i].w >= w) add_step(&stairs, corners[i]);
        volume += stairs.area * (corners[i].z - (i + 1 < count ? corners[i + 1].z : 0));
    }
    return volume;
}

static int by_falling_z(const void *left, const void *right) {
    const corner *a = left, *b = right;
    const double differences[] = {b->z - a->z, b->x - a->x, b->y - a->y, b->w - a->w};
    for (size_t i = 0; i < EVO_COUNT(differences); i++)
        if (differences[i] != 0) return differences[i] > 0 ? 1 : -1;
    return 0;
}

evo_status evo_hypervolume(const double *points, size_t count, size_t objectives,
                           const double *reference, double *volume) {
    if (objectives < 2 || objectives > 4)
        return evo_fail(EVO_BAD_INPUT, "a hypervolume takes 2 to 4 objectives, not %zu",
                        objectives);
    EVO_AUTO_FREE corner *corners = NULL;
    EVO_TRY(EVO_NEW(corners, 2 * count));
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        double sides[4] = {1, 1, 1, 1};
        bool above = true;
        for (size_t k = 0; k < objectives; k++) {
            sides[k] = points[i * objectives + k] - reference[k];
            above &= sides[k] > 0 && isfinite(sides[k]);
        }
        if (above) corners[kept++] = (corner){sides[0], sides[1], sides[2], sides[3]};
    }
    qsort(corners, kept, sizeof *corners, by_falling_z);

    *volume = 0;
    for (double below = 0;;) {
        double above = INFINITY;
        for (size_t i = 0; i < kept; i++)
            if (corners[i].w > below) above = EVO_MIN(above, corners[i].w);
        if (isinf(above)) return EVO_OK;
        *volume += (above - below) * volume_at(corners, kept, above, corners + count);
        below = above;
    }
}
