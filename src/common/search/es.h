/* An evolution strategy for many dimensions: antithetic pairs, ranked fitness and Adam (Salimans
 * and others 2017). Time and memory are linear in the dimensions. */
#pragma once

#include "common/search/search.h"

typedef struct evo_es_settings {
    int population;
    double sigma, learning_rate, weight_decay;
    int half_life, step_half_life;
} evo_es_settings;

extern const evo_setting EVO_ES_SETTINGS[];
