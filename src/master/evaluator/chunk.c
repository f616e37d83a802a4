#include "master/evaluator/chunk.h"

static evo_span agent_of(const evo_submission *round, size_t job) {
    return evo_blobs_at(&round->agents, round->jobs[job].agent);
}

/* An unknown kind gets as far as a rollout, which refuses it. */
static evo_agent_kind kind_of(const evo_submission *round, size_t job) {
    evo_agent_kind kind = evo_agent_kind_of(agent_of(round, job));
    return (unsigned)kind < EVO_AGENT_KINDS ? kind : EVO_AGENT_NONE;
}

static void skip_spent_jobs(evo_backlog *backlog) {
    const evo_submission *round = backlog->round;
    while (backlog->job < round->count &&
           backlog->skipped == round->jobs[backlog->job].episodes.count) {
        backlog->job++;
        backlog->skipped = 0;
    }
}

void evo_backlog_start(evo_backlog *backlog, evo_submission *round) {
    evo_submission_clear_results(round);
    *backlog = (evo_backlog){.round = round};
    for (size_t job = 0; job < round->count; job++) {
        uint32_t episodes = round->jobs[job].episodes.count;
        backlog->episodes += episodes;
        backlog->episodes_by_kind[kind_of(round, job)] += episodes;
        if (episodes == 0) round->jobs[job].totals = (evo_totals){0};
    }
    skip_spent_jobs(backlog);
}

evo_span evo_backlog_next_agent(const evo_backlog *backlog) {
    return agent_of(backlog->round, backlog->job);
}

evo_agent_kind evo_backlog_next_kind(const evo_backlog *backlog) {
    return kind_of(backlog->round, backlog->job);
}

evo_chunk evo_backlog_cut(evo_backlog *backlog, uint32_t episodes, size_t bytes) {
    evo_chunk chunk = {backlog->job, backlog->skipped, 0, evo_backlog_next_kind(backlog)};
    uint32_t most = EVO_MIN(episodes + episodes / 2, EVO_MAX_CHUNK_EPISODES);
    evo_span previous = {0};
    size_t size = 0;
    do {
        evo_span agent = evo_backlog_next_agent(backlog);
        uint32_t left = backlog->round->jobs[backlog->job].episodes.count - backlog->skipped;
        bool fits = left <= most - chunk.episodes;
        size += sizeof(evo_chunk_job) + (agent.data == previous.data ? 0 : agent.size);
        previous = agent;
        if (chunk.episodes && (size > bytes || (!fits && 2 * chunk.episodes >= episodes))) break;
        uint32_t taken = fits ? left : EVO_MIN(episodes, most) - chunk.episodes;
        chunk.episodes += taken;
        backlog->skipped += taken;
        backlog->episodes -= taken;
        skip_spent_jobs(backlog);
    } while (chunk.episodes < episodes && backlog->episodes &&
             evo_backlog_next_kind(backlog) == chunk.kind);
    backlog->episodes_by_kind[chunk.kind] -= chunk.episodes;
    return chunk;
}

/* The episodes that one job has in a chunk. */
typedef struct slice {
    evo_job *job;
    uint32_t skipped, count;
    evo_detail detail;
} slice;

/* Takes the first slice off a chunk that has episodes. */
static inline slice take_slice(const evo_submission *round, evo_chunk *chunk) {
    while (round->jobs[chunk->job].episodes.count == 0) chunk->job++;
    evo_job *job = &round->jobs[chunk->job++];
    slice part = {job, chunk->skipped, job->episodes.count - chunk->skipped, job->detail};
    part.count = EVO_MIN(part.count, chunk->episodes);
    /* Adding partial sums would make the last bits depend on where the job was split. */
    if (part.count < job->episodes.count) part.detail = EVO_MAX(part.detail, EVO_OUTCOMES);
    chunk->skipped = 0;
    chunk->episodes -= part.count;
    return part;
}

evo_status evo_chunk_list_jobs(const evo_submission *round, evo_chunk chunk,
                               evo_chunk_jobs *pieces) {
    for (pieces->count = 0; chunk.episodes;) {
        slice part = take_slice(round, &chunk);
        EVO_TRY(EVO_RESERVE(pieces->items, pieces->capacity, pieces->count + 1));
        evo_chunk_job *piece = &pieces->items[pieces->count++];
        *piece = (evo_chunk_job){
            .agent = evo_blobs_at(&round->agents, part.job->agent),
            .episodes = part.job->episodes,
            .detail = part.detail,
        };
        piece->episodes.first += part.skipped;
        piece->episodes.count = part.count;
        if (part.job->opponent != EVO_NO_OPPONENT)
            piece->opponent = evo_blobs_at(&round->opponents, part.job->opponent);
    }
    return EVO_OK;
}

evo_status evo_chunk_accept(evo_submission *round, evo_chunk chunk, evo_span results) {
    while (chunk.episodes) {
        slice part = take_slice(round, &chunk);
        evo_job *job = part.job;
        if (part.detail >= EVO_OUTCOMES && !job->outcomes)
            EVO_TRY(EVO_NEW(job->outcomes, job->episodes.count));
        if (part.detail == EVO_TRACES && !job->traces)
            EVO_TRY(EVO_NEW(job->traces, job->episodes.count));
        EVO_TRY(evo_read_result(&results, part.detail, part.count, &job->totals,
                                job->outcomes ? job->outcomes + part.skipped : NULL,
                                job->traces ? job->traces + part.skipped : NULL));
    }
    return results.size ? evo_fail(EVO_FAILED, "a report has more results than were ordered")
                        : EVO_OK;
}

void evo_submission_sum_up(evo_submission *round) {
    for (size_t i = 0; i < round->count; i++) {
        evo_job *job = &round->jobs[i];
        if (!job->outcomes) continue;
        job->totals = evo_totals_of(job->outcomes, job->episodes.count);
        if (job->detail > EVO_TOTALS) continue;
        free(job->outcomes);
        job->outcomes = NULL;
    }
}
