/* champion.json and exported JSON: a network with all that is needed to use it elsewhere. */
#pragma once

#include "master/config/config.h"

#include <math.h>

/* The latest. Only options and masks need it, and a file without them says 1. */
enum { EVO_AGENT_FORMAT = 2 };

typedef struct evo_validation {
    double score;      /* NaN if there is none */
    uint64_t failures; /* episodes */
} evo_validation;

#define EVO_NO_VALIDATION ((evo_validation){NAN, 0})

static inline bool evo_validation_beats(evo_validation a, evo_validation b) {
    if (a.failures != b.failures) return a.failures < b.failures;
    return a.score > b.score || (isnan(b.score) && !isnan(a.score));
}

/* As "validation" and "validation_failures". */
evo_status evo_validation_to_json(evo_validation validation, cJSON *object);
evo_validation evo_validation_from_json(const cJSON *object);

/* A new object with the game's settings and identity, the test episodes, the meaning of each input
 * and output, and the network. `generation` is the one that bred it. */
evo_status evo_agent_file_to_json(const evo_config *config, evo_span agent, uint64_t generation,
                                  evo_validation validation, cJSON **json);

/* Refuses a file of a later format. */
evo_status evo_agent_file_check_format(const cJSON *json);
