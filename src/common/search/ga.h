/* A generational genetic algorithm with elites. */
#pragma once

#include "common/search/selection.h"
#include "common/search/variation.h"

typedef struct evo_ga_settings {
    int population;
    double elites; /* a share; any above zero keeps at least one */
    evo_selection selection;
    evo_variation variation;
} evo_ga_settings;

extern const evo_setting EVO_GA_SETTINGS[];
