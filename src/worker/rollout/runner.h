/* Plays orders on one rollout, so that lanes refill from one order to the next, and writes their
 * reports. Every rank that plays has one. */
#pragma once

#include "worker/rollout/rollout.h"
#include "worker/transport/protocol.h"

typedef struct evo_runner evo_runner;

/* Destroy it after a failure too. */
evo_status evo_runner_create(const evo_model *model, bool sum_rewards, evo_runner **runner);
/* Takes NULL. */
void evo_runner_destroy(evo_runner *runner);

/* The report will have this header. What the pieces point to must stay in place until then; if that
 * is in `backing` (else NULL), the runner swaps it for a spare buffer. */
evo_status evo_runner_add(evo_runner *runner, evo_header header, const evo_chunk_jobs *pieces,
                          evo_bytes *backing);
/* Plays for a moment. After a failure, abandon the rest. */
evo_status evo_runner_advance(evo_runner *runner);
/* The same for up to a millisecond, as long as quick episodes are in good supply. */
evo_status evo_runner_advance_far(evo_runner *runner);
/* Writes a finished order's report over `report`, if there is one. */
evo_status evo_runner_collect(evo_runner *runner, evo_bytes *report, bool *finished);
void evo_runner_abandon(evo_runner *runner);

bool evo_runner_busy(const evo_runner *runner);
/* Whether it has begun its newest order, so that the next should be on its way. */
bool evo_runner_has_room(const evo_runner *runner);
