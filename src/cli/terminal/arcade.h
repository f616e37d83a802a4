/* `play` in a terminal: a person at the keys. */
#pragma once

#include "master/config/config.h"

/* `rival` may be empty. Adds where the last episode stood to `output`, and the rival's score. */
evo_status evo_arcade_run(const evo_config *config, evo_span rival, uint32_t episode,
                          cJSON *output);
