/* NSGA-II: several objectives at once, and a front of trade-offs as the result. */
#pragma once

#include "common/search/survival.h"
#include "common/search/variation.h"

/* Limited because sorting by many objectives takes time quadratic in the population. */
enum { EVO_MAX_NSGA2_POPULATION = 100000 };

typedef struct evo_nsga2_settings {
    int population;
    evo_variation variation;
} evo_nsga2_settings;

extern const evo_setting EVO_NSGA2_SETTINGS[];

/* The survivors: evo_survival_front names the front, and `means` holds their objectives. */
evo_survival *evo_nsga2_survival(evo_search *search);
const double *evo_nsga2_point(const evo_search *search, size_t survivor);
