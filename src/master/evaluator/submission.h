/* A round: jobs that are played side by side, and their results in job order. */
#pragma once

#include "worker/transport/protocol.h"

#define EVO_NO_OPPONENT UINT32_MAX

typedef struct evo_job {
    uint32_t agent, opponent; /* indices into the round's lists */
    evo_episodes episodes;
    evo_detail detail;

    /* Set by the dispatch. */
    evo_totals totals;
    evo_outcome *outcomes; /* [episodes.count] */
    evo_bytes *traces;     /* [episodes.count] */
} evo_job;

/* A zeroed round is an empty one. It owns the jobs' outcomes and traces. */
typedef struct evo_round {
    evo_blobs agents, opponents;
    evo_job *jobs;
    size_t count, capacity;
} evo_round;

evo_status evo_round_add(evo_round *round, evo_job job);
/* Of all its jobs, once they are played. */
uint64_t evo_round_steps(const evo_round *round);
/* Keeps the jobs, to be played again. */
void evo_round_clear_results(evo_round *round);
/* Drops the jobs and their results, and keeps the agents and opponents. */
void evo_round_clear_jobs(evo_round *round);
void evo_round_free(evo_round *round);
