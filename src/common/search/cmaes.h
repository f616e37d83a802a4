/* Active CMA-ES with restarts. */
#pragma once

#include "common/search/search.h"

enum { EVO_COVARIANCE_AUTO, EVO_COVARIANCE_FULL, EVO_COVARIANCE_SEPARABLE };

typedef struct evo_cmaes_settings {
    int population; /* 0 leaves it to the optimiser */
    double sigma;   /* in the problem's own units */
    int covariance;
    bool active, restarts, stagnation_restarts, bipop;
    int doublings;
} evo_cmaes_settings;

extern const evo_setting EVO_CMAES_SETTINGS[];

/* The largest deviation of the points along an axis. */
double evo_cmaes_width(const evo_search *search);
