#include "common/search/es.h"
#include "master/methods/shared/weights.h"

EVO_WEIGHTS_METHOD(es, EVO_ES_SETTINGS,
                   .summary = "an evolution strategy with Adam, for large fixed networks",
                   .nominate = evo_weights_nominate);
