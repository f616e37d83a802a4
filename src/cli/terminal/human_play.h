/* `play` in a terminal: a person at the keys. */
#pragma once

#include "master/config/config.h"

/* `agent` plays the same episode for comparison, and may be empty. Adds where the last episode
 * stood to `output`, and the agent's score. */
evo_status evo_human_play_run(const evo_config *config, evo_span agent, uint32_t episode,
                              cJSON *output);
