#include "master/evaluator/submission.h"

#include "common/normaliser.h"

evo_status evo_submission_add(evo_submission *submission, evo_job job) {
    EVO_TRY(EVO_RESERVE(submission->jobs, submission->capacity, submission->count + 1));
    submission->jobs[submission->count++] =
        (evo_job){job.agent, job.parameters, job.episodes, job.detail, NULL, NULL, NULL};
    return EVO_OK;
}

evo_status evo_submission_add_agent(evo_submission *submission, evo_span agent,
                                    evo_episodes episodes, evo_detail detail) {
    evo_job job = {.agent = submission->agents.count,
                   .parameters = EVO_NO_PARAMETERS,
                   .episodes = episodes,
                   .detail = detail};
    EVO_TRY(evo_blobs_add(&submission->agents, agent));
    return evo_submission_add(submission, job);
}

static void free_rows(evo_submission *submission) {
    for (evo_job *job = submission->jobs; job != submission->jobs + submission->count; job++) {
        if (!job->rows) continue;
        for (uint32_t n = 0; job->traces && n < job->episodes.count; n++)
            evo_bytes_free(&job->traces[n]);
        free(job->traces);
        free(job->rows);
        job->traces = NULL;
        job->rows = NULL;
    }
}

void evo_submission_clear_jobs(evo_submission *submission) {
    free_rows(submission);
    submission->count = 0;
}

void evo_submission_free(evo_submission *submission) {
    free_rows(submission);
    evo_blobs_free(&submission->agents);
    evo_blobs_free(&submission->parameters);
    free(submission->jobs);
    free(submission->sums);
    *submission = (evo_submission){0};
}

uint64_t evo_submission_steps(const evo_submission *submission) {
    uint64_t steps = 0;
    for (size_t i = 0; i < submission->count; i++)
        steps += (uint64_t)submission->jobs[i].sums[EVO_COLUMN_STEPS];
    return steps;
}

evo_status evo_submission_take_input_sums(evo_submission *submission, size_t inputs,
                                          evo_bytes *sums) {
    size_t size = evo_input_sums_size(inputs);
    for (const evo_job *job = submission->jobs; job < submission->jobs + submission->count; job++)
        for (uint32_t n = 0; job->detail == EVO_INPUTS && n < job->episodes.count; n++) {
            evo_bytes *trace = &job->traces[n];
            if (trace->size < size)
                return evo_fail(EVO_FAILED, "an episode came back without its inputs' sums");
            trace->size -= size;
            if (!evo_job_row(submission, job, n)[EVO_COLUMN_FAILED])
                EVO_TRY(evo_bytes_append(sums, trace->data + trace->size, size));
        }
    return EVO_OK;
}

evo_status evo_submission_start(evo_submission *submission, evo_columns columns) {
    size_t size = submission->count * columns.width;
    free_rows(submission);
    submission->columns = columns;
    EVO_TRY(EVO_RESERVE(submission->sums, submission->sums_capacity, size));
    if (size) memset(submission->sums, 0, size * sizeof(double));
    for (size_t i = 0; i < submission->count; i++)
        submission->jobs[i].sums = submission->sums + i * columns.width;
    return EVO_OK;
}

/* In the order of the episodes, as a worker does, so that the bits do not depend on who played. */
void evo_submission_sum_up(evo_submission *submission) {
    for (evo_job *job = submission->jobs; job != submission->jobs + submission->count; job++) {
        if (!job->rows) continue;
        for (uint32_t n = 0; n < job->episodes.count; n++)
            for (int i = 0; i < submission->columns.width; i++)
                job->sums[i] += evo_job_row(submission, job, n)[i];
        if (job->detail > EVO_SUMS) continue;
        free(job->rows);
        job->rows = NULL;
    }
}

static uint64_t hash_blobs(uint64_t hash, const evo_blobs *blobs) {
    hash = evo_hash(hash, blobs->ends, blobs->count * sizeof *blobs->ends);
    return evo_hash(hash, blobs->bytes.data, blobs->bytes.size);
}

uint64_t evo_submission_hash(const evo_submission *submission, uint64_t game) {
    uint64_t hash = evo_hash(game, &submission->columns, sizeof submission->columns);
    hash = hash_blobs(hash_blobs(hash, &submission->agents), &submission->parameters);
    for (size_t i = 0; i < submission->count; i++)
        hash = evo_hash(hash, &submission->jobs[i], offsetof(evo_job, detail) + sizeof(evo_detail));
    return hash;
}
