/* `watch` in a terminal: an agent plays one test episode after another. */
#pragma once

#include "master/agents/source.h"

/* Takes over `source`, which `query` opened. It switches to each new champion of a run.
 * Adds where the last episode stood to `output`. */
evo_status evo_viewer_run(evo_source *source, const evo_source_query *query, uint32_t episode,
                          cJSON *output);
