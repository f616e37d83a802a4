/* What may change when a run goes on. */
#pragma once

#include "master/run/training.h"

/* Refuses, by name, any change from the old `settings` that would alter the run's future. `file` is
 * for errors. */
evo_status evo_refuse_changes(const cJSON *settings, const char *file, const evo_config *after);
/* The same against a checkpoint. */
evo_status evo_refuse_changes_since(const evo_state *saved, const char *file,
                                    const evo_config *after);

/* Adds the permitted changes since the checkpoint to run->changes, and tells the user of them. */
evo_status evo_record_changes(evo_training *run, const evo_state *saved);

/* Whether the settings, as evo_config_to_json gave them, are the same as `config`. */
evo_status evo_same_settings(const cJSON *settings, const evo_config *config, bool *same);
