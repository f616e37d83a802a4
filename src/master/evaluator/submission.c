#include "master/evaluator/submission.h"

evo_status evo_submission_add(evo_submission *round, evo_job job) {
    EVO_TRY(EVO_RESERVE(round->jobs, round->capacity, round->count + 1));
    job.outcomes = NULL;
    job.traces = NULL;
    round->jobs[round->count++] = job;
    return EVO_OK;
}

uint64_t evo_submission_steps(const evo_submission *round) {
    uint64_t steps = 0;
    for (size_t i = 0; i < round->count; i++) steps += round->jobs[i].totals.steps;
    return steps;
}

void evo_submission_clear_results(evo_submission *round) {
    for (size_t i = 0; i < round->count; i++) {
        evo_job *job = &round->jobs[i];
        if (!job->outcomes) continue;
        for (uint32_t n = 0; job->traces && n < job->episodes.count; n++)
            evo_bytes_free(&job->traces[n]);
        free(job->traces);
        free(job->outcomes);
        job->traces = NULL;
        job->outcomes = NULL;
    }
}

void evo_submission_clear_jobs(evo_submission *round) {
    evo_submission_clear_results(round);
    round->count = 0;
}

void evo_submission_free(evo_submission *round) {
    evo_submission_clear_results(round);
    evo_blobs_free(&round->agents);
    evo_blobs_free(&round->opponents);
    free(round->jobs);
    *round = (evo_submission){0};
}
