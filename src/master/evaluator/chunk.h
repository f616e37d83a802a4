/* A submission's episodes, laid end to end in job order, are cut into chunks. A chunk is what one
 * message asks a rank to play. Its agents are of one kind, since kinds differ a thousandfold in
 * cost. */
#pragma once

#include "master/evaluator/submission.h"

enum { EVO_AGENT_KINDS = 16 }; /* room for every evo_agent_kind */

typedef struct evo_chunk {
    evo_submission *submission;
    uint64_t position; /* the submission's episodes before it */
    size_t job;        /* where it starts */
    uint32_t skipped;  /* that job's episodes before it */
    uint32_t episodes;
    evo_agent_kind kind;
} evo_chunk;

/* The part of a submission that is in no chunk yet. */
typedef struct evo_backlog {
    evo_chunk next; /* it has no episodes yet */
    uint64_t episodes, episodes_by_kind[EVO_AGENT_KINDS];
} evo_backlog;

void evo_backlog_start(evo_backlog *backlog, evo_submission *submission);

/* These three need a backlog with episodes. */
evo_span evo_backlog_next_agent(const evo_backlog *backlog);
/* About `episodes` episodes, and at most `limit`. It splits only jobs that are well over that, and
 * takes no more jobs once their agents pass `bytes`. */
evo_chunk evo_backlog_cut(evo_backlog *backlog, uint32_t episodes, uint64_t limit, size_t bytes);
/* Exactly so many, which it must have. */
evo_chunk evo_backlog_take(evo_backlog *backlog, uint32_t episodes);

/* Replaces the jobs with ones that point into the submission. */
evo_status evo_chunk_list_jobs(evo_chunk chunk, evo_chunk_jobs *jobs);
/* Puts a chunk's results into the submission. */
evo_status evo_chunk_accept(evo_chunk chunk, evo_span results);
