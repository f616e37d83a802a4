/* The chunks that are out. A late chunk is lent to a second rank: the first report settles it, and
 * any later one must agree. An entry outlives its round until every copy is back. */
#pragma once

#include "master/evaluator/chunk.h"
#include "master/evaluator/pace.h"

typedef struct evo_loan {
    evo_chunk chunk;
    double lent_at;  /* of the latest copy */
    uint32_t ahead;  /* episodes that its rank had to play first */
    int copies;      /* that were ever lent */
    int holders;     /* ranks that have not reported; the entry is free at 0 */
    bool at_home;    /* rank 0 is one of them */
    bool settled;    /* its results are in the round */
    int settled_by;  /* a rank */
    uint64_t digest; /* of those results, if other copies are out */
    uint32_t next_free;
} evo_loan;

/* A ticket is an index into the loans. A zeroed ledger is an empty one. */
typedef struct evo_ledger {
    evo_loan *loans;
    size_t count, capacity;
    uint32_t first_free; /* `count` if there is none */
    size_t unsettled;
    uint64_t mismatches;
} evo_ledger;

/* Lend the chunk next. */
evo_status evo_ledger_open(evo_ledger *ledger, evo_chunk chunk, uint32_t *ticket);
void evo_ledger_lend(evo_ledger *ledger, uint32_t ticket, int rank, double now, uint32_t ahead);
/* Advances `ticket` to the next unsettled loan that is late, starting with itself. Patience
 * doubles with each copy, in case the chunk is long and no rank is at fault. */
bool evo_ledger_find_late(const evo_ledger *ledger, const evo_pace paces[EVO_AGENT_KINDS],
                          double now, uint32_t *ticket);

/* Takes a rank's results. `loan` is set to the entry as it stood before. */
evo_status evo_ledger_settle(evo_ledger *ledger, uint32_t ticket, int rank, evo_span results,
                             evo_round *round, evo_loan *loan);
/* Rank 0 gives up its copies, once all are settled. */
void evo_ledger_recall_home(evo_ledger *ledger);
/* Forgets every loan. */
void evo_ledger_clear(evo_ledger *ledger);
void evo_ledger_free(evo_ledger *ledger);
