/* The submissions in flight, oldest first: what is left of each to send, and to come back. Chunks
 * that the journal has are taken from there and never sent. */
#pragma once

#include "master/evaluator/chunk.h"
#include "master/evaluator/journal.h"

typedef struct evo_pending_submission {
    evo_backlog backlog;
    uint64_t unanswered; /* episodes */
    double submitted_at;
    uint64_t key; /* in the journal; 0 until it is needed */
    const evo_journal_record *records;
    size_t record_count;
} evo_pending_submission;

/* A zeroed list is an empty one, with no journal. */
typedef struct evo_pending {
    evo_pending_submission *items;
    size_t count, capacity;
    evo_journal *journal;
    uint64_t game_hash;
} evo_pending;

evo_status evo_pending_add(evo_pending *pending, evo_submission *submission, double now);
/* NULL if it is not in flight. */
evo_pending_submission *evo_pending_find(const evo_pending *pending,
                                         const evo_submission *submission);
void evo_pending_remove(evo_pending *pending, evo_pending_submission *item);

/* The oldest that has episodes to send; or NULL. */
evo_pending_submission *evo_pending_next(const evo_pending *pending);
/* Of all submissions. */
uint64_t evo_pending_unsent(const evo_pending *pending, evo_agent_kind kind);
/* As evo_backlog_cut. */
evo_status evo_pending_cut(evo_pending_submission *item, uint32_t episodes, size_t bytes,
                           evo_chunk *chunk);
/* Puts a chunk's results into its submission, and into the journal. */
evo_status evo_pending_accept(evo_pending *pending, evo_chunk chunk, evo_span results, double now);
