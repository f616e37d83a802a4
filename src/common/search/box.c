#include "common/search/box.h"

#include "common/search/optimiser.h"

evo_status evo_box_create(evo_box *box, size_t dimensions, const double *low, const double *high) {
    *box = (evo_box){.dimensions = dimensions};
    bool bounded = false;
    for (size_t i = 0; i < dimensions; i++)
        bounded |= (low && low[i] != -INFINITY) || (high && high[i] != INFINITY);
    if (!bounded) return EVO_OK;

    EVO_TRY(EVO_NEW(box->low, 5 * dimensions));
    box->high = box->low + dimensions;
    box->scaled_low = box->high + dimensions;
    box->scaled_high = box->scaled_low + dimensions;
    box->units = box->scaled_high + dimensions;
    for (size_t i = 0; i < dimensions; i++) {
        box->low[i] = low ? low[i] : -INFINITY;
        box->high[i] = high ? high[i] : INFINITY;
        EVO_TRY(evo_search_check_bounds(i, box->low[i], box->high[i]));
        double width = box->high[i] - box->low[i];
        bool has_width = width > 0 && isfinite(width);
        box->has_width |= has_width;
        box->units[i] = has_width ? width : 1;
        box->scaled_low[i] = box->low[i] / box->units[i];
        box->scaled_high[i] = box->high[i] / box->units[i];
    }
    return EVO_OK;
}

void evo_box_free(evo_box *box) {
    free(box->low);
    *box = (evo_box){0};
}

void evo_box_scale(const evo_box *box, const double *point, double *scaled) {
    for (size_t i = 0; i < box->dimensions; i++)
        scaled[i] = evo_clamp(point[i], box->low[i], box->high[i]) / box->units[i];
}

void evo_box_unscale(const evo_box *box, const double *scaled, double *point) {
    for (size_t i = 0; i < box->dimensions; i++)
        point[i] = evo_clamp(scaled[i] * box->units[i], box->low[i], box->high[i]);
}
