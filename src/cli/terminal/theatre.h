/* `watch` in a terminal: an agent plays one test episode after another. */
#pragma once

#include "master/agents/source.h"

/* Takes over `source`, which `query` opened. A run's new champions take the stage as they come.
 * Adds where the last episode stood to `output`. */
evo_status evo_theatre_run(evo_source *source, const evo_source_query *query, uint32_t episode,
                           cJSON *output);
