/* A problem's bounds, and the same bounds in units of their own widths. A search within the scaled
 * ones behaves as in the unit box. They are not shifted, so points near zero keep their precision.
 */
#pragma once

#include "common/search/search.h"

typedef struct evo_box {
    size_t dimensions;
    double *low, *high; /* [dimensions], end to end; NULL if no dimension has a bound */
    double *scaled_low, *scaled_high;
    double *units;  /* [dimensions]: the width, or 1 where that is zero or infinite */
    bool has_width; /* some dimension has one that is neither */
} evo_box;

/* Either side may be NULL, or hold infinities. */
evo_status evo_box_create(evo_box *box, size_t dimensions, const double *low, const double *high);
void evo_box_free(evo_box *box);

/* Both give a point within its bounds, and may work in place. */
void evo_box_scale(const evo_box *box, const double *point, double *scaled);
void evo_box_unscale(const evo_box *box, const double *scaled, double *point);
