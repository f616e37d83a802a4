/* A table is a batch and who plays in its lanes. All of its agents are of one kind. */
#pragma once

#include "worker/interface/player.h"
#include "worker/rollout/running_job.h"

typedef struct evo_seat {
    evo_running_job *job;
    uint32_t episode;
    uint64_t first_tick;
} evo_seat;

typedef struct evo_table {
    evo_batch batch;
    const evo_player *player;
    void *self;
    bool sum_rewards;
    uint64_t tick;
    unsigned traced; /* lanes whose job wants traces */
    evo_seat seats[EVO_MAX_LANES];
    double rewards[EVO_MAX_LANES];
} evo_table;

/* Forgets the player and every episode. */
void evo_table_clear(evo_table *table);

static inline bool evo_table_is_slow(const evo_table *table) {
    return evo_model_plays_singly(table->batch.model) || table->player->slow;
}

static inline bool evo_table_fills_cache(const evo_table *table) {
    return table->batch.live && table->player->fills_cache &&
           table->player->fills_cache(table->self);
}

static inline unsigned evo_table_free_lanes(const evo_table *table) {
    return ~table->batch.live & ((1U << table->batch.model->lanes) - 1);
}

/* Says whether the table can take the agent now, and changes its player if it is empty. */
evo_status evo_table_admit(evo_table *table, evo_span agent, bool *admitted);
/* Starts an admitted job's nth episode in a free lane. */
evo_status evo_table_begin(evo_table *table, int lane, evo_running_job *job, uint32_t n);
/* Goes on in a free lane with an admitted episode of another table, which then has a free lane.
 * Needs a game with `copy` and a player with `take_over`, and neither table in the middle of a
 * step.
 */
evo_status evo_table_take_over(evo_table *table, int lane, evo_table *from, int from_lane);

/* Plays a step at two tables, of which one may be empty, and gives the lanes that it ended. */
evo_status evo_tables_step(evo_table pair[2], unsigned ended[2]);
/* Writes an ended lane's outcome and frees it; or starts it afresh if the game asks for that. */
evo_status evo_table_end(evo_table *table, int lane);
