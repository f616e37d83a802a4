/* A round's episodes, laid end to end in job order, are cut into chunks. A chunk is what one order
 * asks for. Its agents are of one kind, since kinds differ a thousandfold in cost. */
#pragma once

#include "common/agent.h"
#include "master/evaluator/submission.h"

enum { EVO_AGENT_KINDS = 16 }; /* room for every evo_agent_kind */

typedef struct evo_chunk {
    size_t job;       /* where it starts */
    uint32_t skipped; /* that job's episodes before it */
    uint32_t episodes;
    evo_agent_kind kind;
} evo_chunk;

/* The part of a round that is in no chunk yet. */
typedef struct evo_backlog {
    evo_submission *round;
    size_t job;
    uint32_t skipped;
    uint64_t episodes, episodes_by_kind[EVO_AGENT_KINDS];
} evo_backlog;

/* Clears the round's results. */
void evo_backlog_start(evo_backlog *backlog, evo_submission *round);

/* These three need a backlog with episodes. */
evo_span evo_backlog_next_agent(const evo_backlog *backlog);
evo_agent_kind evo_backlog_next_kind(const evo_backlog *backlog);
/* About `episodes` episodes. It splits only jobs that are well over that, and takes no more jobs
 * once their agents pass `bytes`. */
evo_chunk evo_backlog_cut(evo_backlog *backlog, uint32_t episodes, size_t bytes);

/* Replaces the pieces with ones that point into the round. */
evo_status evo_chunk_list_jobs(const evo_submission *round, evo_chunk chunk,
                               evo_chunk_jobs *pieces);
/* Puts a report's results into the jobs. */
evo_status evo_chunk_accept(evo_submission *round, evo_chunk chunk, evo_span results);
/* Once every chunk is accepted: sums the jobs that came back as outcomes. */
void evo_submission_sum_up(evo_submission *round);
