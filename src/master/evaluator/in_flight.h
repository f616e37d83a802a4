/* The chunks that are out. A late chunk is lent to a second rank: the first report settles it, and
 * any later one must agree. An entry outlives its round until every copy is back. */
#pragma once

#include "master/evaluator/chunk.h"
#include "master/evaluator/pace.h"

typedef struct evo_sent_chunk {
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
} evo_sent_chunk;

/* A id is an index into the loans. A zeroed in_flight is an empty one. */
typedef struct evo_in_flight {
    evo_sent_chunk *loans;
    size_t count, capacity;
    uint32_t first_free; /* `count` if there is none */
    size_t unsettled;
    uint64_t mismatches;
} evo_in_flight;

/* Lend the chunk next. */
evo_status evo_in_flight_open(evo_in_flight *in_flight, evo_chunk chunk, uint32_t *id);
void evo_in_flight_lend(evo_in_flight *in_flight, uint32_t id, int rank, double now,
                        uint32_t ahead);
/* Advances `id` to the next unsettled loan that is late, starting with itself. Patience
 * doubles with each copy, in case the chunk is long and no rank is at fault. */
bool evo_in_flight_find_late(const evo_in_flight *in_flight, const evo_pace paces[EVO_AGENT_KINDS],
                             double now, uint32_t *id);

/* Takes a rank's results. `loan` is set to the entry as it stood before. */
evo_status evo_in_flight_settle(evo_in_flight *in_flight, uint32_t id, int rank, evo_span results,
                                evo_submission *round, evo_sent_chunk *loan);
/* Rank 0 gives up its copies, once all are settled. */
void evo_in_flight_recall_home(evo_in_flight *in_flight);
/* Forgets every loan. */
void evo_in_flight_clear(evo_in_flight *in_flight);
void evo_in_flight_free(evo_in_flight *in_flight);
