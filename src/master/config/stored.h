/* Keeps a stored run under the settings that it was started with, whatever today's defaults are. */
#pragma once

#include "common/json.h"

/* Gives a run's own settings those that came later, with the values that make no difference. */
evo_status evo_stored_settings_complete(cJSON *settings);
/* Takes such values out again, so that a new setting changes no run's state_hash. */
evo_status evo_stored_settings_reduce(cJSON *settings);

/* For a configuration that goes on with the run in `folder`: what it leaves to Evocade stays as it
 * was chosen for that run. It does nothing if the folder is NULL or has no settings. */
evo_status evo_stored_settings_inherit(cJSON *configuration, const char *folder);
