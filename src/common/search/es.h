/* An evolution strategy for many dimensions: antithetic pairs, with ranked fitness and Adam
 * (Salimans and others 2017) or with the steps of augmented random search (Mania, Guy and Recht
 * 2018). Time and memory are linear in the dimensions. */
#pragma once

#include "common/search/search.h"

enum { EVO_ADAM, EVO_ARS };

typedef struct evo_es_settings {
    int population;
    double sigma, learning_rate, weight_decay;
    int half_life, step_half_life;
    int update;
    double kept;
} evo_es_settings;

extern const evo_setting EVO_ES_SETTINGS[];
