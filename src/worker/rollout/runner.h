/* Plays chunks on one rollout, so that lanes refill from one chunk to the next, and writes their
 * results. Every rank that plays has one, and with it a watchdog on its game. */
#pragma once

#include "worker/rollout/rollout.h"
#include "worker/transport/protocol.h"

typedef struct evo_runner evo_runner;

/* `wanted` is as for evo_columns_for. Destroy it after a failure too. */
evo_status evo_runner_create(const evo_model *model, unsigned wanted, evo_runner **runner);
/* Takes NULL. */
void evo_runner_destroy(evo_runner *runner);

/* The results will have this header. What the jobs point to must stay in place until then; if that
 * is in `backing` (else NULL), the runner swaps it for a spare buffer. */
evo_status evo_runner_add(evo_runner *runner, evo_header header, const evo_chunk_jobs *jobs,
                          evo_bytes *backing);
/* Plays for a moment. After a failure, abandon the rest. */
evo_status evo_runner_advance(evo_runner *runner);
/* The same for up to a millisecond, while many quick episodes are waiting. */
evo_status evo_runner_advance_far(evo_runner *runner);
/* Writes a finished chunk's message over `results`, if there is one. */
evo_status evo_runner_collect(evo_runner *runner, evo_bytes *results, bool *finished);
void evo_runner_abandon(evo_runner *runner);

bool evo_runner_busy(const evo_runner *runner);
/* Whether it has begun its newest chunk, so that the next should be on its way. */
bool evo_runner_has_room(const evo_runner *runner);
