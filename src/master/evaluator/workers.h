/* The ranks as rank 0 sees them, itself included: gives them orders and hears what they say. It
 * does not decide who plays what. */
#pragma once

#include "worker/rollout/runner.h"
#include "worker/transport/transport.h"

typedef struct evo_member {
    bool has_room; /* it asked for an order, and has not had it */
    int held;      /* orders that it has not reported */
} evo_member;

typedef struct evo_crew {
    int size;
    evo_member *members; /* [size], by rank */
    uint32_t epoch;
    evo_station *home; /* rank 0's */
    evo_letter letter;
    evo_bytes order;
} evo_crew;

/* A rank has reported on an order, or has found room for one. */
typedef struct evo_news {
    enum { EVO_NO_NEWS, EVO_NEWS_OF_ROOM, EVO_NEWS_OF_RESULTS } kind;
    int rank;
    uint32_t ticket;
    evo_effort effort;
    evo_span results; /* until the next news */
} evo_news;

/* Ranks 0 to size - 1 open the game. */
evo_status evo_crew_init(evo_crew *crew, int size, const evo_model *model, bool sum_rewards);
void evo_crew_free(evo_crew *crew);

/* Rank 0 plays straight from what the pieces point to. */
evo_status evo_crew_order(evo_crew *crew, int rank, uint32_t ticket, const evo_pieces *pieces);
/* Passes workers' notices on, and fails with a worker's error. */
evo_status evo_crew_listen(evo_crew *crew, evo_news *news);
/* Rank 0 forgets its orders. */
void evo_crew_drop_home(evo_crew *crew);
/* Every rank does, and what is still on its way here will be ignored. */
evo_status evo_crew_drop(evo_crew *crew);
