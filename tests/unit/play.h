/* Playing a task outside a run. */
#pragma once

#include "worker/rollout/rollout.h"

/* Plays it to its end on a rollout of its own, with rewards. */
static inline evo_status play_job(const evo_model *model, evo_running_job *task) {
    evo_rollout *rollout;
    EVO_TRY(evo_rollout_create(model, true, &rollout));
    evo_rollout_add(rollout, task);
    evo_status status = EVO_OK;
    while (status == EVO_OK && evo_rollout_busy(rollout)) status = evo_rollout_advance(rollout);
    evo_rollout_destroy(rollout);
    return status;
}

static inline evo_outcome sum_of(const evo_outcome *outcomes, size_t count) {
    evo_outcome sum = {0};
    for (size_t i = 0; i < count; i++) {
        sum.score += outcomes[i].score;
        sum.steps += outcomes[i].steps;
    }
    return sum;
}
