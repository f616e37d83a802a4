/* The ranks as rank 0 sees them, itself included: gives them orders and hears what they say. It
 * does not decide who plays what. */
#pragma once

#include "worker/rollout/runner.h"
#include "worker/transport/transport.h"

typedef struct evo_worker {
    bool has_room; /* it asked for an order, and has not had it */
    int held;      /* orders that it has not reported */
} evo_worker;

typedef struct evo_workers {
    int size;
    evo_worker *members; /* [size], by rank */
    uint32_t epoch;
    evo_runner *home; /* rank 0's */
    evo_message message;
    evo_bytes order;
} evo_workers;

/* A rank has reported on an order, or has found room for one. */
typedef struct evo_event {
    enum { EVO_NO_EVENT, EVO_EVENT_ROOM, EVO_EVENT_RESULTS } kind;
    int rank;
    uint32_t id;
    evo_timing timing;
    evo_span results; /* until the next event */
} evo_event;

/* Ranks 0 to size - 1 open the game. */
evo_status evo_workers_init(evo_workers *workers, int size, const evo_model *model,
                            bool sum_rewards);
void evo_workers_free(evo_workers *workers);

/* Rank 0 plays straight from what the pieces point to. */
evo_status evo_workers_order(evo_workers *workers, int rank, uint32_t id,
                             const evo_chunk_jobs *pieces);
/* Passes workers' notices on, and fails with a worker's error. */
evo_status evo_workers_listen(evo_workers *workers, evo_event *event);
/* Rank 0 forgets its orders. */
void evo_workers_drop_home(evo_workers *workers);
/* Every rank does, and what is still on its way here will be ignored. */
evo_status evo_workers_drop(evo_workers *workers);
