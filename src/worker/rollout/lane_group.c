#include "worker/rollout/lane_group.h"

void evo_lane_group_clear(evo_lane_group *group) {
    if (group->player && group->self) group->player->destroy(group->self);
    group->player = NULL;
    group->self = NULL;
    group->batch.live = group->inputs.observed = 0;
    group->batch.status = EVO_OK;
}

void evo_lane_group_free(evo_lane_group *group) {
    evo_lane_group_clear(group);
    evo_batch_free(&group->batch);
    free(group->inputs.values);
}

evo_status evo_lane_group_admit(evo_lane_group *group, evo_span agent, bool *admitted) {
    const evo_player *player = group->player;
    bool same_kind = player && player->kind == evo_agent_kind_of(agent);
    *admitted =
        !group->batch.live || (same_kind && (!player->fits || player->fits(group->self, agent)));
    if (same_kind || !*admitted) return EVO_OK;
    evo_lane_group_clear(group);
    EVO_TRY(evo_player_find(agent, &group->player));
    return group->player->create(&group->batch, &group->self);
}

static evo_episode episode_of(const evo_lane_episode *running) {
    evo_episode episode = evo_episode_at(&running->job->episodes, running->episode);
    episode.opponent = running->job->opponent;
    return episode;
}

static void occupy(evo_lane_group *group, int lane, evo_lane_episode running, double reward) {
    group->playing[lane] = running;
    group->rewards[lane] = reward;
    group->traced = (group->traced & ~(1U << lane)) | (unsigned)(running.job->traces != NULL)
                                                          << lane;
    group->batch.live |= 1U << lane;
}

evo_status evo_lane_group_begin(evo_lane_group *group, int lane, evo_running_job *job, uint32_t n) {
    evo_lane_episode running = {job, n, group->tick};
    evo_episode episode = episode_of(&running);
    EVO_TRY(group->player->assign(group->self, lane,
                                  &(evo_assignment){job->agent, job->serial, &episode}));
    if (job->observed) EVO_TRY(evo_input_sums_start(&group->inputs, group->batch.model, lane));
    group->batch.model->game->reset(&group->batch, lane, &episode);
    occupy(group, lane, running, 0);
    return group->batch.status;
}

evo_status evo_lane_group_take_over(evo_lane_group *group, int lane, evo_lane_group *from,
                                    int from_lane) {
    evo_lane_episode running = from->playing[from_lane];
    evo_episode episode = episode_of(&running);
    evo_assignment assignment = {running.job->agent, running.job->serial, &episode};
    EVO_TRY(group->player->take_over(group->self, lane, &assignment, from->self, from_lane));
    group->batch.model->game->copy(&group->batch, 1U << lane, &from->batch, from_lane);
    if (running.job->observed)
        EVO_TRY(evo_input_sums_move(&group->inputs, group->batch.model, lane, &from->inputs,
                                    from_lane));
    running.first_tick += group->tick - from->tick;
    occupy(group, lane, running, from->rewards[from_lane]);
    from->batch.live &= ~(1U << from_lane);
    return EVO_OK;
}

static evo_status record_transition(evo_lane_group *group, unsigned ended) {
    evo_bytes unwanted = {0}, *traces[EVO_MAX_LANES];
    EVO_EACH_LANE (lane, group->batch.live) {
        const evo_lane_episode *at = &group->playing[lane];
        traces[lane] = group->traced >> lane & 1 ? &at->job->traces[at->episode] : &unwanted;
    }
    evo_status status = group->player->record_transition(group->self, ended, traces);
    evo_bytes_free(&unwanted);
    return status;
}

static inline evo_status count_step(evo_lane_group *group, unsigned *ended) {
    evo_batch *batch = &group->batch;
    EVO_TRY(batch->status);
    *ended &= batch->live;
    group->tick++;
    if (group->sum_rewards)
        for (int lane = 0; lane < batch->model->lanes; lane++)
            group->rewards[lane] += batch->reward[lane];
    return group->traced && group->player->record_transition ? record_transition(group, *ended)
                                                             : EVO_OK;
}

static inline void observe(evo_lane_group *group) {
    group->batch.model->game->observe(&group->batch);
    if (group->inputs.observed) evo_input_sums_add(&group->inputs, &group->batch);
}

static inline evo_status act_alone(evo_lane_group *group) {
    observe(group);
    group->player->act(group->self);
    return group->batch.status;
}

static evo_status step_alone(evo_lane_group *group, unsigned *ended) {
    EVO_TRY(act_alone(group));
    *ended = group->batch.model->game->step(&group->batch);
    return count_step(group, ended);
}

static inline evo_status act_in_pair(evo_lane_group *a, evo_lane_group *b) {
    observe(a);
    observe(b);
    if (a->player == b->player && a->player->act_in_pair) {
        a->player->act_in_pair(a->self, b->self);
    } else {
        a->player->act(a->self);
        b->player->act(b->self);
    }
    EVO_TRY(a->batch.status);
    return b->batch.status;
}

static evo_status step_in_pair(evo_lane_group *a, evo_lane_group *b, unsigned ended[2]) {
    const evo_game *game = a->batch.model->game;
    EVO_TRY(act_in_pair(a, b));
    if (game->step_many) {
        game->step_many((evo_batch *[]){&a->batch, &b->batch}, 2, ended);
    } else {
        ended[0] = game->step(&a->batch);
        EVO_TRY(a->batch.status);
        ended[1] = game->step(&b->batch);
    }
    EVO_TRY(count_step(a, &ended[0]));
    return count_step(b, &ended[1]);
}

evo_status evo_lane_groups_step(evo_lane_group pair[2], unsigned ended[2]) {
    if (!pair[1].batch.live) return step_alone(&pair[0], &ended[0]);
    if (!pair[0].batch.live) return step_alone(&pair[1], &ended[1]);
    return step_in_pair(&pair[0], &pair[1], ended);
}

evo_status evo_lane_groups_step_together(evo_lane_group *groups, int count, evo_batch **stepped,
                                         unsigned *ended, int *stepped_count) {
    int n = 0;
    for (int i = 0; i < count; i++)
        if (groups[i].batch.live) stepped[n++] = &groups[i].batch;
    *stepped_count = n;
    for (int i = 0; i + 1 < n; i += 2)
        EVO_TRY(act_in_pair(evo_lane_group_of(stepped[i]), evo_lane_group_of(stepped[i + 1])));
    if (n % 2) EVO_TRY(act_alone(evo_lane_group_of(stepped[n - 1])));
    if (n) groups->batch.model->game->step_many(stepped, n, ended);
    for (int i = 0; i < n; i++) EVO_TRY(count_step(evo_lane_group_of(stepped[i]), &ended[i]));
    return EVO_OK;
}

evo_status evo_lane_group_end(evo_lane_group *group, int lane) {
    const evo_lane_episode *at = &group->playing[lane];
    evo_outcome *outcome = &at->job->outcomes[at->episode];
    *outcome = (evo_outcome){0};
    group->batch.model->game->outcome(&group->batch, lane, outcome);
    outcome->steps = (uint32_t)(group->tick - at->first_tick);
    outcome->reward = outcome->flags & EVO_BROKEN ? outcome->score : group->rewards[lane];
    group->batch.live &= ~(1U << lane);
    if (at->job->observed)
        EVO_TRY(evo_input_sums_end(&group->inputs, group->batch.model, lane, outcome->steps,
                                   &at->job->traces[at->episode]));
    if (!(outcome->flags & EVO_AGAIN)) {
        at->job->finished++;
        return EVO_OK;
    }
    if (at->job->traces) at->job->traces[at->episode].size = 0;
    return evo_lane_group_begin(group, lane, at->job, at->episode);
}
