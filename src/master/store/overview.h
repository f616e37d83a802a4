/* Where a run stands, read from its files. Safe beside a live run. */
#pragma once

#include "common/json.h"

/* Verifies a checkpoint, or a folder's newest, and adds its summary to an object. A folder's
 * "status" is "finished", "running" or "stopped", and a finished one has its test score. */
evo_status evo_overview(const char *path, cJSON *summary);
