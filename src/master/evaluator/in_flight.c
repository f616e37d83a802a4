#include "master/evaluator/in_flight.h"

#include <math.h>

evo_status evo_in_flight_add(evo_in_flight *in_flight, evo_chunk chunk, uint32_t *id) {
    *id = in_flight->first_free;
    if (*id == in_flight->count) {
        EVO_TRY(EVO_RESERVE(in_flight->chunks, in_flight->capacity, in_flight->count + 1));
        in_flight->chunks[in_flight->count++].next_free = *id + 1;
    }
    in_flight->first_free = in_flight->chunks[*id].next_free;
    in_flight->chunks[*id] = (evo_sent_chunk){.chunk = chunk};
    return EVO_OK;
}

void evo_in_flight_note_sent(evo_in_flight *in_flight, uint32_t id, int rank, double now,
                             uint32_t ahead) {
    evo_sent_chunk *sent = &in_flight->chunks[id];
    sent->sent_at = now;
    sent->ahead = ahead;
    sent->copies++;
    sent->holders++;
    sent->on_rank_0 |= rank == 0;
}

bool evo_in_flight_find_late(const evo_in_flight *in_flight, const evo_pace paces[EVO_AGENT_KINDS],
                             double now, uint32_t *id) {
    for (; *id < in_flight->count; ++*id) {
        const evo_sent_chunk *sent = &in_flight->chunks[*id];
        if (sent->answered) continue;
        double patience =
            evo_pace_patience(&paces[sent->chunk.kind], sent->ahead + sent->chunk.episodes);
        if (now - sent->sent_at > ldexp(patience, sent->copies - 1)) return true;
    }
    return false;
}

static void release(evo_in_flight *in_flight, uint32_t id, int rank) {
    evo_sent_chunk *sent = &in_flight->chunks[id];
    sent->on_rank_0 &= rank != 0;
    if (--sent->holders) return;
    sent->next_free = in_flight->first_free;
    in_flight->first_free = id;
}

static void report_mismatch(evo_in_flight *in_flight, const evo_sent_chunk *sent, int rank) {
    uint64_t count = ++in_flight->mismatches;
    if (count & (count - 1)) return; /* ever more rarely */
    evo_notice("ranks %d and %d played the same episodes with different results (mismatch %llu). "
               "The game is not repeatable, or a node is faulty",
               sent->answered_by, rank, (unsigned long long)count);
}

evo_status evo_in_flight_note_answer(evo_in_flight *in_flight, uint32_t id, int rank,
                                     evo_span results, evo_sent_chunk *before) {
    if (id >= in_flight->count || in_flight->chunks[id].holders == 0)
        return evo_fail(EVO_FAILED, "rank %d sent results for episodes that it was not given",
                        rank);
    evo_sent_chunk *sent = &in_flight->chunks[id];
    *before = *sent;
    uint64_t digest = sent->copies > 1 ? evo_hash(0, results.data, results.size) : 0;
    if (!sent->answered) {
        sent->answered = true;
        sent->answered_by = rank;
        sent->digest = digest;
    } else if (digest != sent->digest) {
        report_mismatch(in_flight, sent, rank);
    }
    release(in_flight, id, rank);
    return EVO_OK;
}

bool evo_in_flight_on_rank_0(const evo_in_flight *in_flight, const evo_submission *submission) {
    for (size_t id = 0; id < in_flight->count; id++)
        if (in_flight->chunks[id].on_rank_0 && in_flight->chunks[id].chunk.submission == submission)
            return true;
    return false;
}

void evo_in_flight_drop_rank_0(evo_in_flight *in_flight) {
    for (uint32_t id = 0; id < in_flight->count; id++)
        if (in_flight->chunks[id].on_rank_0) release(in_flight, id, 0);
}

void evo_in_flight_clear(evo_in_flight *in_flight) { in_flight->count = in_flight->first_free = 0; }

void evo_in_flight_free(evo_in_flight *in_flight) {
    free(in_flight->chunks);
    *in_flight = (evo_in_flight){0};
}
