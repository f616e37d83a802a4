#include "master/evaluator/chunk.h"

static evo_span agent_of(const evo_submission *submission, size_t job) {
    return evo_blobs_at(&submission->agents, submission->jobs[job].agent);
}

/* An unknown kind gets as far as a rollout, which refuses it. */
static evo_agent_kind kind_of(const evo_submission *submission, size_t job) {
    evo_agent_kind kind = evo_agent_kind_of(agent_of(submission, job));
    return (unsigned)kind < EVO_AGENT_KINDS ? kind : EVO_AGENT_NONE;
}

static uint32_t left_in_job(const evo_chunk *next) {
    return next->submission->jobs[next->job].episodes.count - next->skipped;
}

/* `episodes` are all of the next job. */
static void advance(evo_backlog *backlog, uint32_t episodes) {
    evo_chunk *next = &backlog->next;
    backlog->episodes -= episodes;
    backlog->episodes_by_kind[next->kind] -= episodes;
    next->position += episodes;
    next->skipped += episodes;
    if (!backlog->episodes) return;
    for (; !left_in_job(next); next->skipped = 0) next->job++;
    next->kind = kind_of(next->submission, next->job);
}

void evo_backlog_start(evo_backlog *backlog, evo_submission *submission) {
    *backlog = (evo_backlog){.next.submission = submission};
    for (size_t job = 0; job < submission->count; job++) {
        uint32_t episodes = submission->jobs[job].episodes.count;
        backlog->episodes += episodes;
        backlog->episodes_by_kind[kind_of(submission, job)] += episodes;
    }
    advance(backlog, 0);
}

evo_span evo_backlog_next_agent(const evo_backlog *backlog) {
    return agent_of(backlog->next.submission, backlog->next.job);
}

evo_chunk evo_backlog_cut(evo_backlog *backlog, uint32_t episodes, uint64_t limit, size_t bytes) {
    evo_chunk chunk = backlog->next;
    uint32_t most =
        (uint32_t)EVO_MIN(EVO_MIN(episodes + episodes / 2, EVO_MAX_CHUNK_EPISODES), limit);
    episodes = EVO_MIN(episodes, most);
    evo_span previous = {0};
    size_t size = 0;
    do {
        evo_span agent = evo_backlog_next_agent(backlog);
        uint32_t left = left_in_job(&backlog->next);
        bool fits = left <= most - chunk.episodes;
        size += sizeof(evo_chunk_job) + (agent.data == previous.data ? 0 : agent.size);
        previous = agent;
        if (chunk.episodes && (size > bytes || (!fits && 2 * chunk.episodes >= episodes))) break;
        uint32_t taken = fits ? left : episodes - chunk.episodes;
        chunk.episodes += taken;
        advance(backlog, taken);
    } while (chunk.episodes < episodes && backlog->episodes && backlog->next.kind == chunk.kind);
    return chunk;
}

evo_chunk evo_backlog_take(evo_backlog *backlog, uint32_t episodes) {
    evo_chunk chunk = backlog->next;
    for (uint32_t taken; chunk.episodes < episodes; chunk.episodes += taken)
        advance(backlog, taken = EVO_MIN(left_in_job(&backlog->next), episodes - chunk.episodes));
    return chunk;
}

/* The episodes that one job has in a chunk. */
typedef struct job_range {
    evo_job *job;
    uint32_t skipped, count;
    evo_detail detail;
} job_range;

/* Takes the first job off a chunk that has episodes. */
static inline job_range take_job(evo_chunk *chunk) {
    while (!left_in_job(chunk)) chunk->job++;
    job_range range = {.skipped = chunk->skipped,
                       .count = EVO_MIN(left_in_job(chunk), chunk->episodes)};
    range.job = &chunk->submission->jobs[chunk->job++];
    /* A split job comes back as rows: adding partial sums would make the last bits depend on where
     * it was split. */
    range.detail = range.count < range.job->episodes.count ? EVO_MAX(range.job->detail, EVO_ROWS)
                                                           : range.job->detail;
    chunk->skipped = 0;
    chunk->episodes -= range.count;
    return range;
}

evo_status evo_chunk_list_jobs(evo_chunk chunk, evo_chunk_jobs *jobs) {
    const evo_submission *submission = chunk.submission;
    for (jobs->count = 0; chunk.episodes;) {
        job_range range = take_job(&chunk);
        EVO_TRY(EVO_RESERVE(jobs->items, jobs->capacity, jobs->count + 1));
        evo_chunk_job *job = &jobs->items[jobs->count++];
        *job = (evo_chunk_job){
            .agent = evo_blobs_at(&submission->agents, range.job->agent),
            .episodes = range.job->episodes,
            .detail = range.detail,
        };
        job->episodes.first += range.skipped;
        job->episodes.count = range.count;
        if (range.job->parameters != EVO_NO_PARAMETERS)
            job->parameters = evo_blobs_at(&submission->parameters, range.job->parameters);
    }
    return EVO_OK;
}

evo_status evo_chunk_accept(evo_chunk chunk, evo_span results) {
    size_t width = chunk.submission->columns.width;
    while (chunk.episodes) {
        job_range range = take_job(&chunk);
        evo_job *job = range.job;
        if (range.detail >= EVO_ROWS && !job->rows)
            EVO_TRY(EVO_NEW(job->rows, job->episodes.count * width));
        if (range.detail >= EVO_TRACES && !job->traces)
            EVO_TRY(EVO_NEW(job->traces, job->episodes.count));
        EVO_TRY(evo_read_result(&results, range.detail, range.count, (int)width,
                                job->rows ? job->rows + range.skipped * width : job->sums,
                                job->traces ? job->traces + range.skipped : NULL));
    }
    return results.size ? evo_fail(EVO_FAILED, "a chunk has more results than jobs") : EVO_OK;
}
