/* A round: jobs that are played side by side, and their results in job order. */
#pragma once

#include "worker/transport/protocol.h"

#define EVO_NO_OPPONENT UINT32_MAX

typedef struct evo_job {
    uint32_t agent, opponent; /* indices into the round's lists */
    evo_episodes episodes;
    evo_detail detail;

    /* Set by the evaluator. */
    evo_totals totals;
    evo_outcome *outcomes; /* [episodes.count] */
    evo_bytes *traces;     /* [episodes.count] */
} evo_job;

/* A zeroed round is an empty one. It owns the jobs' outcomes and traces. */
typedef struct evo_submission {
    evo_blobs agents, opponents;
    evo_job *jobs;
    size_t count, capacity;
} evo_submission;

evo_status evo_submission_add(evo_submission *round, evo_job job);
/* Of all its jobs, once they are played. */
uint64_t evo_submission_steps(const evo_submission *round);
/* Keeps the jobs, to be played again. */
void evo_submission_clear_results(evo_submission *round);
/* Drops the jobs and their results, and keeps the agents and opponents. */
void evo_submission_clear_jobs(evo_submission *round);
void evo_submission_free(evo_submission *round);
