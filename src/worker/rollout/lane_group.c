#include "worker/rollout/lane_group.h"

void evo_table_clear(evo_table *table) {
    if (table->player && table->self) table->player->destroy(table->self);
    table->player = NULL;
    table->self = NULL;
    table->batch.live = 0;
    table->batch.status = EVO_OK;
}

evo_status evo_table_admit(evo_table *table, evo_span agent, bool *admitted) {
    const evo_player *player = table->player;
    bool same_kind = player && player->kind == evo_agent_kind_of(agent);
    *admitted =
        !table->batch.live || (same_kind && (!player->fits || player->fits(table->self, agent)));
    if (same_kind || !*admitted) return EVO_OK;
    evo_table_clear(table);
    EVO_TRY(evo_player_find(agent, &table->player));
    return table->player->create(&table->batch, &table->self);
}

static evo_episode episode_of(const evo_seat *seat) {
    evo_episode episode = evo_episode_at(&seat->job->episodes, seat->episode);
    episode.opponent = seat->job->opponent;
    return episode;
}

static void occupy(evo_table *table, int lane, evo_seat seat, double reward) {
    table->seats[lane] = seat;
    table->rewards[lane] = reward;
    table->traced = (table->traced & ~(1U << lane)) | (unsigned)(seat.job->traces != NULL) << lane;
    table->batch.live |= 1U << lane;
}

evo_status evo_table_begin(evo_table *table, int lane, evo_running_job *job, uint32_t n) {
    evo_seat seat = {job, n, table->tick};
    evo_episode episode = episode_of(&seat);
    EVO_TRY(
        table->player->seat(table->self, lane, &(evo_seating){job->agent, job->serial, &episode}));
    table->batch.model->game->reset(&table->batch, lane, &episode);
    occupy(table, lane, seat, 0);
    return table->batch.status;
}

evo_status evo_table_take_over(evo_table *table, int lane, evo_table *from, int from_lane) {
    evo_seat seat = from->seats[from_lane];
    evo_episode episode = episode_of(&seat);
    evo_seating seating = {seat.job->agent, seat.job->serial, &episode};
    EVO_TRY(table->player->take_over(table->self, lane, &seating, from->self, from_lane));
    table->batch.model->game->copy(&table->batch, 1U << lane, &from->batch, from_lane);
    seat.first_tick += table->tick - from->tick;
    occupy(table, lane, seat, from->rewards[from_lane]);
    from->batch.live &= ~(1U << from_lane);
    return EVO_OK;
}

static evo_status record_transition(evo_table *table, unsigned ended) {
    evo_bytes unwanted = {0}, *traces[EVO_MAX_LANES];
    EVO_EACH_LANE (lane, table->batch.live) {
        const evo_seat *at = &table->seats[lane];
        traces[lane] = table->traced >> lane & 1 ? &at->job->traces[at->episode] : &unwanted;
    }
    evo_status status = table->player->record_transition(table->self, ended, traces);
    evo_bytes_free(&unwanted);
    return status;
}

static inline evo_status count_step(evo_table *table, unsigned *ended) {
    evo_batch *batch = &table->batch;
    EVO_TRY(batch->status);
    *ended &= batch->live;
    table->tick++;
    if (table->sum_rewards)
        for (int lane = 0; lane < batch->model->lanes; lane++)
            table->rewards[lane] += batch->reward[lane];
    return table->traced && table->player->record_transition ? record_transition(table, *ended)
                                                             : EVO_OK;
}

static evo_status step_alone(evo_table *table, unsigned *ended) {
    const evo_game *game = table->batch.model->game;
    game->observe(&table->batch);
    table->player->act(table->self);
    EVO_TRY(table->batch.status);
    *ended = game->step(&table->batch);
    return count_step(table, ended);
}

static evo_status step_in_pair(evo_table *a, evo_table *b, unsigned ended[2]) {
    const evo_game *game = a->batch.model->game;
    game->observe(&a->batch);
    game->observe(&b->batch);
    if (a->player == b->player && a->player->act_in_pair) {
        a->player->act_in_pair(a->self, b->self);
    } else {
        a->player->act(a->self);
        b->player->act(b->self);
    }
    EVO_TRY(a->batch.status);
    EVO_TRY(b->batch.status);
    if (game->step_in_pair) {
        game->step_in_pair(&a->batch, &b->batch, ended);
    } else {
        ended[0] = game->step(&a->batch);
        EVO_TRY(a->batch.status);
        ended[1] = game->step(&b->batch);
    }
    EVO_TRY(count_step(a, &ended[0]));
    return count_step(b, &ended[1]);
}

evo_status evo_tables_step(evo_table pair[2], unsigned ended[2]) {
    if (!pair[1].batch.live) return step_alone(&pair[0], &ended[0]);
    if (!pair[0].batch.live) return step_alone(&pair[1], &ended[1]);
    return step_in_pair(&pair[0], &pair[1], ended);
}

evo_status evo_table_end(evo_table *table, int lane) {
    const evo_seat *at = &table->seats[lane];
    evo_outcome *outcome = &at->job->outcomes[at->episode];
    *outcome = (evo_outcome){0};
    table->batch.model->game->outcome(&table->batch, lane, outcome);
    outcome->steps = (uint32_t)(table->tick - at->first_tick);
    outcome->reward = outcome->flags & EVO_BROKEN ? outcome->score : table->rewards[lane];
    table->batch.live &= ~(1U << lane);
    if (!(outcome->flags & EVO_AGAIN)) {
        at->job->finished++;
        return EVO_OK;
    }
    if (at->job->traces) at->job->traces[at->episode].size = 0;
    return evo_table_begin(table, lane, at->job, at->episode);
}
