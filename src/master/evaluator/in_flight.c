#include "master/evaluator/in_flight.h"

#include <math.h>

evo_status evo_ledger_open(evo_ledger *ledger, evo_chunk chunk, uint32_t *ticket) {
    *ticket = ledger->first_free;
    if (*ticket == ledger->count) {
        EVO_TRY(EVO_RESERVE(ledger->loans, ledger->capacity, ledger->count + 1));
        ledger->loans[ledger->count++].next_free = *ticket + 1;
    }
    ledger->first_free = ledger->loans[*ticket].next_free;
    ledger->loans[*ticket] = (evo_loan){.chunk = chunk};
    ledger->unsettled++;
    return EVO_OK;
}

void evo_ledger_lend(evo_ledger *ledger, uint32_t ticket, int rank, double now, uint32_t ahead) {
    evo_loan *loan = &ledger->loans[ticket];
    loan->lent_at = now;
    loan->ahead = ahead;
    loan->copies++;
    loan->holders++;
    loan->at_home |= rank == 0;
}

bool evo_ledger_find_late(const evo_ledger *ledger, const evo_pace paces[EVO_AGENT_KINDS],
                          double now, uint32_t *ticket) {
    for (; *ticket < ledger->count; ++*ticket) {
        const evo_loan *loan = &ledger->loans[*ticket];
        if (loan->settled) continue;
        double patience =
            evo_pace_patience(&paces[loan->chunk.kind], loan->ahead + loan->chunk.episodes);
        if (now - loan->lent_at > ldexp(patience, loan->copies - 1)) return true;
    }
    return false;
}

static void give_back(evo_ledger *ledger, uint32_t ticket, int rank) {
    evo_loan *loan = &ledger->loans[ticket];
    loan->at_home &= rank != 0;
    if (--loan->holders) return;
    loan->next_free = ledger->first_free;
    ledger->first_free = ticket;
}

static void report_mismatch(evo_ledger *ledger, const evo_loan *loan, int rank) {
    uint64_t count = ++ledger->mismatches;
    if (count & (count - 1)) return; /* ever more rarely */
    evo_notice("ranks %d and %d played the same episodes with different results (mismatch %llu). "
               "The game is not repeatable, or a node is faulty",
               loan->settled_by, rank, (unsigned long long)count);
}

evo_status evo_ledger_settle(evo_ledger *ledger, uint32_t ticket, int rank, evo_span results,
                             evo_round *round, evo_loan *loan) {
    if (ticket >= ledger->count || ledger->loans[ticket].holders == 0)
        return evo_fail(EVO_FAILED, "rank %d reported on episodes that it was not given", rank);
    evo_loan *entry = &ledger->loans[ticket];
    *loan = *entry;
    uint64_t digest = entry->copies > 1 ? evo_hash(0, results.data, results.size) : 0;
    if (!entry->settled) {
        EVO_TRY(evo_chunk_accept(round, entry->chunk, results));
        entry->settled = true;
        entry->settled_by = rank;
        entry->digest = digest;
        ledger->unsettled--;
    } else if (digest != entry->digest) {
        report_mismatch(ledger, entry, rank);
    }
    give_back(ledger, ticket, rank);
    return EVO_OK;
}

void evo_ledger_recall_home(evo_ledger *ledger) {
    for (uint32_t ticket = 0; ticket < ledger->count; ticket++)
        if (ledger->loans[ticket].at_home) give_back(ledger, ticket, 0);
}

void evo_ledger_clear(evo_ledger *ledger) {
    ledger->count = ledger->unsettled = ledger->first_free = 0;
}

void evo_ledger_free(evo_ledger *ledger) {
    free(ledger->loans);
    *ledger = (evo_ledger){0};
}
