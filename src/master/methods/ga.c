#include "common/search/ga.h"
#include "master/methods/shared/weights.h"

EVO_WEIGHTS_METHOD(ga, EVO_GA_SETTINGS,
                   .summary = "a genetic algorithm on a fixed network's weights");
