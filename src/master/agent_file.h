/* champion.json and exported JSON: a network with all that is needed to use it elsewhere. */
#pragma once

#include "master/config.h"

enum { EVO_AGENT_FORMAT = 1 };

/* A new object with the game's settings, the test episodes, the meaning of each input and output,
 * and the network. `generation` is the one that bred it; a NaN `validation` is written as null. */
evo_status evo_agent_file_to_json(const evo_config *config, evo_span agent, uint64_t generation,
                                  double validation, cJSON **json);

/* Refuses a file of a later format. */
evo_status evo_agent_file_check_format(const cJSON *json);
