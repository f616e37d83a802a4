/* A submission: jobs that are given to the evaluator together, and then their results. */
#pragma once

#include "common/agent.h"
#include "worker/rollout/columns.h"
#include "worker/transport/protocol.h"

#define EVO_NO_PARAMETERS UINT32_MAX

/* One agent and a range of episodes. */
typedef struct evo_job {
    uint32_t agent, parameters; /* indices into the submission's lists */
    evo_episodes episodes;
    evo_detail detail;

    /* Its results. */
    double *sums;      /* [width] */
    double *rows;      /* [episodes.count][width], from EVO_ROWS on */
    evo_bytes *traces; /* [episodes.count] */
} evo_job;

/* A zeroed submission is an empty one. It owns the jobs' results. */
typedef struct evo_submission {
    evo_blobs agents;
    evo_blobs parameters; /* of the game, such as an evolved opponent sets */
    evo_job *jobs;
    size_t count, capacity;

    evo_columns columns; /* of the results */
    double *sums;
    size_t sums_capacity;
} evo_submission;

evo_status evo_submission_add(evo_submission *submission, evo_job job);
/* Adds the agent, and a job for it on the plain game. */
evo_status evo_submission_add_agent(evo_submission *submission, evo_span agent,
                                    evo_episodes episodes, evo_detail detail);
/* Drops the jobs and their results, and keeps the agents and parameters. */
void evo_submission_clear_jobs(evo_submission *submission);
void evo_submission_free(evo_submission *submission);

/* The row of a job's nth episode. */
static inline const double *evo_job_row(const evo_submission *submission, const evo_job *job,
                                        uint32_t n) {
    return job->rows + (size_t)n * submission->columns.width;
}
/* Of all its jobs. */
uint64_t evo_submission_steps(const evo_submission *submission);

/* Moves the inputs' sums from the traces to the end of `sums`, but drops a failed episode's. */
evo_status evo_submission_take_input_sums(evo_submission *submission, size_t inputs,
                                          evo_bytes *sums);

/* For the evaluator. */

/* Replaces any results by zeroed sums. */
evo_status evo_submission_start(evo_submission *submission, evo_columns columns);
/* Once all results are in: sums the jobs that came back as rows. */
void evo_submission_sum_up(evo_submission *submission);
/* Of all that decides its results, given the game. */
uint64_t evo_submission_hash(const evo_submission *submission, uint64_t game);
