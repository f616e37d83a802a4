/* The ranks as rank 0 sees them, itself included: sends them chunks and receives their answers. It
 * does not decide who plays what. */
#pragma once

#include "worker/rollout/runner.h"
#include "worker/transport/transport.h"

typedef struct evo_worker {
    bool has_room; /* it has asked for a chunk, and not had it */
    int held;      /* chunks that it has not answered */
} evo_worker;

typedef struct evo_workers {
    int size;
    evo_worker *ranks; /* [size] */
    uint32_t epoch;
    evo_runner *local; /* rank 0's */
    evo_message message;
    evo_bytes outgoing;
} evo_workers;

/* A rank has played a chunk, or has room for one. */
typedef struct evo_event {
    enum { EVO_NO_EVENT, EVO_EVENT_ROOM, EVO_EVENT_RESULTS } kind;
    int rank;
    uint32_t id;
    evo_timing timing;
    evo_span results; /* until the next event */
} evo_event;

/* Ranks 0 to size - 1 open the game. `wanted` is as for evo_columns_for. */
evo_status evo_workers_init(evo_workers *workers, int size, const evo_model *model,
                            unsigned wanted);
void evo_workers_free(evo_workers *workers);

/* Rank 0 plays straight from what the jobs point to. */
evo_status evo_workers_send(evo_workers *workers, int rank, uint32_t id,
                            const evo_chunk_jobs *jobs);
/* Passes workers' notices on, and fails with a worker's error. */
evo_status evo_workers_receive(evo_workers *workers, evo_event *event);
/* Rank 0 forgets its chunks. */
void evo_workers_drop_rank_0(evo_workers *workers);
/* Every rank does, and what is still on its way here will be ignored. */
evo_status evo_workers_drop(evo_workers *workers);
