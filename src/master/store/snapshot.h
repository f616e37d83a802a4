/* The parts of a checkpoint that are not the method's or the champion's, and where one is found. */
#pragma once

#include "common/file.h"
#include "master/config/config.h"

/* Counts since the run began. */
typedef struct evo_counts {
    uint64_t generations, evaluations, steps;
    uint64_t total_steps; /* with validation and all else that a generation plays */
    uint64_t population;  /* of the latest generation */
    double seconds;
} evo_counts;

evo_status evo_counts_save(const evo_counts *counts, evo_state *state);
evo_status evo_counts_load(evo_counts *counts, const evo_state *state);

#define EVO_SAVED_FIXED "settings"
#define EVO_SAVED_CONFIG EVO_NOTES "config"
#define EVO_SAVED_IDENTITY EVO_NOTES "game_identity"
#define EVO_SAVED_INPUTS EVO_NOTES "inputs" /* their names, if those say how they are scaled */
#define EVO_SAVED_CHANGES EVO_NOTES "changes"
#define EVO_SAVED_ORIGIN EVO_NOTES "branched_from"
#define EVO_SAVED_MEASURES EVO_NOTES "measures"
#define EVO_SAVED_FRONT EVO_NOTES "front"
#define EVO_SAVED_FRONT_OBJECTIVES EVO_SAVED_FRONT "/objectives"

evo_status evo_state_put_json(evo_state *state, const char *name, const cJSON *json);
evo_status evo_state_get_json(const evo_state *state, const char *name, cJSON **json);

/* The configuration that a checkpoint was made with, changed by `overrides`. `file` is for errors.
 */
evo_status evo_snapshot_config(const evo_state *state, const char *file,
                               const char *const *overrides, evo_config *config);

/* Adds the counts, the method's measures, repeatable, branched_from and state_hash to an object. */
evo_status evo_snapshot_describe(const evo_state *state, cJSON *summary);

/* Reads a checkpoint file, or the newest whole one of a run's folder. `file` says which, and is
 * empty for a run that has none yet. */
evo_status evo_snapshot_read(const char *path, evo_state *state, evo_path *file);
