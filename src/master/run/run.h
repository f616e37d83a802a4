/* Training, from a configuration or a checkpoint to a result. Only rank 0 calls this. */
#pragma once

#include "common/signals.h"
#include "master/agents/agent_file.h"
#include "master/store/snapshot.h"
#include "worker/user_games/compiled/build.h"

typedef struct evo_progress {
    const evo_config *config;
    const char *folder;
    evo_counts counts;
    double best;               /* the latest generation's fitness; or NaN */
    evo_validation validation; /* the champion's */
    double done;               /* the share of the nearest counted stop; NaN if there is none */
    double mean;               /* of the latest generation's fitness; or NaN */
    size_t non_finite;         /* of its candidates */
    const evo_measure *measures;
    int measure_count;
} evo_progress;

typedef struct evo_run_options {
    const char *out; /* the run's folder; NULL makes a new one under runs/ */
    bool resume;     /* for evo_run: go on with the run that `out` holds, if it holds one */
    bool accept_changed_game; /* go on although the game has changed */
    double time_limit;        /* in seconds; 0 for none */

    /* Called at the start, and after each generation; may be NULL. */
    void (*on_progress)(void *context, const evo_progress *progress);
    void *context;
} evo_run_options;

/* A run that finished or was stopped has a summary; one that failed has an error. */
static inline bool evo_has_summary(evo_status status) {
    return status == EVO_OK || status == EVO_STOPPED;
}

/* A source game is the one that this run keeps, unless the user takes the changed one. It is for
 * EVO_WITH_BUILDS, while a configuration is read. `run` may be NULL. */
const char *evo_run_that_keeps_game(const char *run, bool accept_changed_game);

/* Free `summary` after a failure too. */
evo_status evo_run(evo_config *config, const evo_run_options *options, cJSON **summary);
/* `path` is a run's folder or a checkpoint. `overrides` are as for evo_config_load. */
evo_status evo_resume(const char *path, const char *const *overrides,
                      const evo_run_options *options, cJSON **summary);

/* Refuses a configuration with no method, or with one that is only evaluated. */
evo_status evo_refuse_untrainable(const evo_config *config);
/* Refuses a configuration that evo_run would refuse, and starts nothing. If `folder` is given and
 * holds a run, that must be able to go on with it. */
evo_status evo_run_check(evo_config *config, const char *folder, bool accept_changed_game);
