/* Plays a queue of jobs on lanes, refilling each lane the moment its episode ends. */
#pragma once

#include "worker/interface/game.h"
#include "worker/rollout/running_job.h"

typedef struct evo_rollout evo_rollout;

/* Outcomes have a reward only if `sum_rewards`. */
evo_status evo_rollout_create(const evo_model *model, bool sum_rewards, evo_rollout **rollout);
void evo_rollout_destroy(evo_rollout *rollout);

void evo_rollout_add(evo_rollout *rollout, evo_running_job *job);
/* Plays for about 50 microseconds, or one step if that takes longer, and then returns so that the
 * caller can see to messages. After a failure, abandon the rest. */
evo_status evo_rollout_advance(evo_rollout *rollout);
/* Each finished job once; then NULL. */
evo_running_job *evo_rollout_collect(evo_rollout *rollout);
/* Forgets every job. */
void evo_rollout_abandon(evo_rollout *rollout);

/* Episodes that have no lane yet. */
uint64_t evo_rollout_waiting(const evo_rollout *rollout);
/* Whether any episode is waiting or being played. */
bool evo_rollout_busy(const evo_rollout *rollout);
/* How many episodes of this agent's kind a rollout plays at once. */
int evo_rollout_width(const evo_model *model, evo_span agent);
