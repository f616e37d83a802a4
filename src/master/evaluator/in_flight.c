#include "master/evaluator/in_flight.h"

#include <math.h>

evo_status evo_in_flight_open(evo_in_flight *in_flight, evo_chunk chunk, uint32_t *id) {
    *id = in_flight->first_free;
    if (*id == in_flight->count) {
        EVO_TRY(EVO_RESERVE(in_flight->loans, in_flight->capacity, in_flight->count + 1));
        in_flight->loans[in_flight->count++].next_free = *id + 1;
    }
    in_flight->first_free = in_flight->loans[*id].next_free;
    in_flight->loans[*id] = (evo_sent_chunk){.chunk = chunk};
    in_flight->unsettled++;
    return EVO_OK;
}

void evo_in_flight_lend(evo_in_flight *in_flight, uint32_t id, int rank, double now,
                        uint32_t ahead) {
    evo_sent_chunk *loan = &in_flight->loans[id];
    loan->lent_at = now;
    loan->ahead = ahead;
    loan->copies++;
    loan->holders++;
    loan->at_home |= rank == 0;
}

bool evo_in_flight_find_late(const evo_in_flight *in_flight, const evo_pace paces[EVO_AGENT_KINDS],
                             double now, uint32_t *id) {
    for (; *id < in_flight->count; ++*id) {
        const evo_sent_chunk *loan = &in_flight->loans[*id];
        if (loan->settled) continue;
        double patience =
            evo_pace_patience(&paces[loan->chunk.kind], loan->ahead + loan->chunk.episodes);
        if (now - loan->lent_at > ldexp(patience, loan->copies - 1)) return true;
    }
    return false;
}

static void give_back(evo_in_flight *in_flight, uint32_t id, int rank) {
    evo_sent_chunk *loan = &in_flight->loans[id];
    loan->at_home &= rank != 0;
    if (--loan->holders) return;
    loan->next_free = in_flight->first_free;
    in_flight->first_free = id;
}

static void report_mismatch(evo_in_flight *in_flight, const evo_sent_chunk *loan, int rank) {
    uint64_t count = ++in_flight->mismatches;
    if (count & (count - 1)) return; /* ever more rarely */
    evo_notice("ranks %d and %d played the same episodes with different results (mismatch %llu). "
               "The game is not repeatable, or a node is faulty",
               loan->settled_by, rank, (unsigned long long)count);
}

evo_status evo_in_flight_settle(evo_in_flight *in_flight, uint32_t id, int rank, evo_span results,
                                evo_submission *round, evo_sent_chunk *loan) {
    if (id >= in_flight->count || in_flight->loans[id].holders == 0)
        return evo_fail(EVO_FAILED, "rank %d reported on episodes that it was not given", rank);
    evo_sent_chunk *entry = &in_flight->loans[id];
    *loan = *entry;
    uint64_t digest = entry->copies > 1 ? evo_hash(0, results.data, results.size) : 0;
    if (!entry->settled) {
        EVO_TRY(evo_chunk_accept(round, entry->chunk, results));
        entry->settled = true;
        entry->settled_by = rank;
        entry->digest = digest;
        in_flight->unsettled--;
    } else if (digest != entry->digest) {
        report_mismatch(in_flight, entry, rank);
    }
    give_back(in_flight, id, rank);
    return EVO_OK;
}

void evo_in_flight_recall_home(evo_in_flight *in_flight) {
    for (uint32_t id = 0; id < in_flight->count; id++)
        if (in_flight->loans[id].at_home) give_back(in_flight, id, 0);
}

void evo_in_flight_clear(evo_in_flight *in_flight) {
    in_flight->count = in_flight->unsettled = in_flight->first_free = 0;
}

void evo_in_flight_free(evo_in_flight *in_flight) {
    free(in_flight->loans);
    *in_flight = (evo_in_flight){0};
}
