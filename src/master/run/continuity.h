/* What may change when a run goes on. */
#pragma once

#include "master/run/training.h"

/* Refuses, by name, any change from the old `settings` that would alter the run's future. `file` is
 * for errors. */
evo_status evo_refuse_changes(const cJSON *settings, const char *file, const evo_config *after);

/* Prepares the run from a checkpoint, whose run's folder is `run_folder` or "". Refuses the changes
 * since then that may not be made, and records the rest. `outdated` is set if the checkpoint should
 * be written again even if no generation follows. */
evo_status evo_training_go_on(evo_training *run, const evo_state *saved, const char *file,
                              const char *run_folder, bool *outdated);

/* Whether the run in `folder` has finished with `result` under these very settings, on this game.
 */
evo_status evo_is_same_run(evo_training *run, const char *folder, const cJSON *result, bool *same);
