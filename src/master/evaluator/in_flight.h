/* The chunks that were sent and have not come back. A late chunk is sent to a second rank: the
 * first results count, and any later ones must agree. An entry stays until every copy is back, even
 * if its submission has been collected. */
#pragma once

#include "master/evaluator/chunk.h"
#include "master/evaluator/pace.h"

typedef struct evo_sent_chunk {
    evo_chunk chunk;
    double sent_at;  /* of the latest copy */
    uint32_t ahead;  /* episodes that its rank had to play first */
    int copies;      /* that were ever sent */
    int holders;     /* ranks that have not answered; the entry is free at 0 */
    bool on_rank_0;  /* it is one of them */
    bool answered;   /* its results have come */
    int answered_by; /* a rank */
    uint64_t digest; /* of those results, if other copies are out */
    uint32_t next_free;
} evo_sent_chunk;

/* A chunk's id is its index. A zeroed list is an empty one. */
typedef struct evo_in_flight {
    evo_sent_chunk *chunks;
    size_t count, capacity;
    uint32_t first_free; /* `count` if there is none */
    uint64_t mismatches;
} evo_in_flight;

/* Send the chunk next. */
evo_status evo_in_flight_add(evo_in_flight *in_flight, evo_chunk chunk, uint32_t *id);
void evo_in_flight_note_sent(evo_in_flight *in_flight, uint32_t id, int rank, double now,
                             uint32_t ahead);
/* Advances `id` to the next unanswered chunk that is late, starting with itself. The wait doubles
 * with each copy, in case the chunk is long and no rank is at fault. */
bool evo_in_flight_find_late(const evo_in_flight *in_flight, const evo_pace paces[EVO_AGENT_KINDS],
                             double now, uint32_t *id);

/* Notes a rank's results. `before` is set to the entry as it stood, so they count if that is
 * unanswered. */
evo_status evo_in_flight_note_answer(evo_in_flight *in_flight, uint32_t id, int rank,
                                     evo_span results, evo_sent_chunk *before);
/* Whether rank 0 still plays a copy of one of the submission's chunks. */
bool evo_in_flight_on_rank_0(const evo_in_flight *in_flight, const evo_submission *submission);
/* Rank 0 gives up its copies, once all are answered. */
void evo_in_flight_drop_rank_0(evo_in_flight *in_flight);
/* Forgets every chunk. */
void evo_in_flight_clear(evo_in_flight *in_flight);
void evo_in_flight_free(evo_in_flight *in_flight);
