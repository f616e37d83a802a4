#include "master/evaluator/pending.h"

/* A submission's first results are quick to play again, and most submissions have no others. */
#define UNJOURNALLED_SECONDS 0.05

static uint64_t key_of(const evo_pending *pending, evo_pending_submission *item) {
    if (!item->key)
        item->key = evo_submission_hash(item->backlog.next.submission, pending->game_hash);
    return item->key;
}

/* Takes the records that start where the backlog does, and passes over any that start before. */
static evo_status take_from_journal(evo_pending_submission *item) {
    evo_backlog *backlog = &item->backlog;
    for (; item->record_count && item->records->position <= backlog->next.position;
         item->record_count--) {
        evo_journal_record record = *item->records++;
        if (record.position < backlog->next.position ||
            record.episodes > EVO_MIN(backlog->episodes, EVO_MAX_CHUNK_EPISODES))
            continue;
        EVO_TRY(
            evo_chunk_accept(evo_backlog_take(backlog, (uint32_t)record.episodes), record.results));
        item->unanswered -= record.episodes;
    }
    return EVO_OK;
}

evo_status evo_pending_add(evo_pending *pending, evo_submission *submission, double now) {
    EVO_TRY(EVO_RESERVE(pending->items, pending->capacity, pending->count + 1));
    evo_pending_submission *item = &pending->items[pending->count++];
    *item = (evo_pending_submission){.submitted_at = now};
    evo_backlog_start(&item->backlog, submission);
    item->unanswered = item->backlog.episodes;
    if (pending->journal && pending->journal->count)
        item->record_count =
            evo_journal_find(pending->journal, key_of(pending, item), &item->records);
    return take_from_journal(item);
}

evo_pending_submission *evo_pending_find(const evo_pending *pending,
                                         const evo_submission *submission) {
    for (size_t i = 0; i < pending->count; i++)
        if (pending->items[i].backlog.next.submission == submission) return &pending->items[i];
    return NULL;
}

void evo_pending_remove(evo_pending *pending, evo_pending_submission *item) {
    memmove(item, item + 1, (pending->items + --pending->count - item) * sizeof *item);
}

evo_pending_submission *evo_pending_next(const evo_pending *pending) {
    for (size_t i = 0; i < pending->count; i++)
        if (pending->items[i].backlog.episodes) return &pending->items[i];
    return NULL;
}

uint64_t evo_pending_unsent(const evo_pending *pending, evo_agent_kind kind) {
    uint64_t episodes = 0;
    for (size_t i = 0; i < pending->count; i++)
        episodes += pending->items[i].backlog.episodes_by_kind[kind];
    return episodes;
}

evo_status evo_pending_cut(evo_pending_submission *item, uint32_t episodes, size_t bytes,
                           evo_chunk *chunk) {
    uint64_t limit =
        item->record_count ? item->records->position - item->backlog.next.position : UINT64_MAX;
    *chunk = evo_backlog_cut(&item->backlog, episodes, limit, bytes);
    return take_from_journal(item);
}

evo_status evo_pending_accept(evo_pending *pending, evo_chunk chunk, evo_span results, double now) {
    evo_pending_submission *item = evo_pending_find(pending, chunk.submission);
    EVO_TRY(evo_chunk_accept(chunk, results));
    item->unanswered -= chunk.episodes;
    if (!pending->journal || now - item->submitted_at < UNJOURNALLED_SECONDS) return EVO_OK;
    evo_journal_record record = {key_of(pending, item), chunk.position, chunk.episodes, results};
    return evo_journal_add(pending->journal, record, now);
}
