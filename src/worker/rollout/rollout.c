#include "worker/rollout/rollout.h"

#include "common/clock.h"
#include "worker/rollout/lane_group.h"

/* One group's step is a long chain of dependent instructions, so groups play in pairs, which the
 * processor overlaps. Where a step costs what its most crowded lane does, there are more groups,
 * and episodes move up through them as they fill. */
enum { PAIR = 2, MOST_GROUPS = 4 };

typedef struct queue {
    evo_running_job *first, *last;
} queue;

struct evo_rollout {
    const evo_model *model;
    evo_lane_group *groups; /* the most crowded first */
    int group_count;
    evo_batch **stepped; /* [group_count], for a vector game */
    unsigned *ended;     /* the same */
    queue waiting, finished;
    uint64_t waiting_episodes, serial;
    int burst; /* steps of each group in one advance */
};

static void push(queue *jobs, evo_running_job *job) {
    job->next = NULL;
    *(jobs->first ? &jobs->last->next : &jobs->first) = job;
    jobs->last = job;
}

static evo_running_job *pop(queue *jobs) {
    evo_running_job *job = jobs->first;
    if (job) jobs->first = job->next;
    return job;
}

static bool is_playing(const evo_rollout *rollout) {
    for (int i = 0; i < rollout->group_count; i++)
        if (rollout->groups[i].batch.live) return true;
    return false;
}

static evo_status add_groups(evo_rollout *rollout, bool sum_rewards) {
    const evo_model *model = rollout->model;
    int count = model->many ? model->many : model->game->costliest_lane ? MOST_GROUPS : PAIR;
    EVO_TRY(EVO_NEW(rollout->groups, count));
    EVO_TRY(EVO_NEW(rollout->stepped, model->many));
    EVO_TRY(EVO_NEW(rollout->ended, model->many));
    rollout->group_count = count;
    for (int i = 0; i < count; i++) {
        rollout->groups[i].sum_rewards = sum_rewards;
        EVO_TRY(evo_batch_init(&rollout->groups[i].batch, model));
        if (i && model->many) rollout->groups[i].batch.first = &rollout->groups->batch;
    }
    return EVO_OK;
}

evo_status evo_rollout_create(const evo_model *model, bool sum_rewards, evo_rollout **rollout) {
    evo_rollout *made;
    EVO_TRY(EVO_NEW(made, 1));
    *made = (evo_rollout){.model = model, .burst = 1};
    evo_status status = add_groups(made, sum_rewards);
    if (status != EVO_OK) evo_rollout_destroy(made);
    EVO_TRY(status);
    *rollout = made;
    return EVO_OK;
}

void evo_rollout_destroy(evo_rollout *rollout) {
    if (!rollout) return;
    for (int i = 0; i < rollout->group_count; i++) evo_lane_group_free(&rollout->groups[i]);
    free(rollout->groups);
    free((void *)rollout->stepped);
    free(rollout->ended);
    free(rollout);
}

void evo_rollout_add(evo_rollout *rollout, evo_running_job *job) {
    job->started = job->finished = 0;
    job->serial = ++rollout->serial;
    rollout->waiting_episodes += job->episodes.count;
    push(&rollout->waiting, job);
}

/* Fills a free lane with the next group's most crowded episode, if that can move. */
static evo_status promote(evo_rollout *rollout, evo_lane_group *group, int lane, bool *filled) {
    const evo_game *game = rollout->model->game;
    evo_lane_group *next = group + 1;
    *filled = false;
    if (!game->costliest_lane || next == rollout->groups + rollout->group_count ||
        !next->batch.live || !next->player->take_over)
        return EVO_OK;
    int crowded = game->costliest_lane(&next->batch);
    if (crowded >= 0)
        EVO_TRY(evo_lane_group_admit(group, next->playing[crowded].job->agent, filled));
    return *filled ? evo_lane_group_take_over(group, lane, next, crowded) : EVO_OK;
}

static evo_status start_episode(evo_rollout *rollout, evo_lane_group *group, int lane,
                                bool *filled) {
    evo_running_job *job = rollout->waiting.first;
    if (job) EVO_TRY(evo_lane_group_admit(group, job->agent, filled));
    *filled = *filled && !(evo_lane_group_is_slow(group) && is_playing(rollout));
    if (!*filled) return EVO_OK;
    uint32_t n = job->started++;
    if (job->started == job->episodes.count) pop(&rollout->waiting);
    rollout->waiting_episodes--;
    return evo_lane_group_begin(group, lane, job, n);
}

static evo_status refill(evo_rollout *rollout) {
    for (evo_lane_group *group = rollout->groups; group < rollout->groups + rollout->group_count;
         group++) {
        EVO_EACH_LANE (lane, evo_lane_group_free_lanes(group)) {
            bool filled;
            EVO_TRY(promote(rollout, group, lane, &filled));
            if (!filled) EVO_TRY(start_episode(rollout, group, lane, &filled));
            if (!filled) break;
        }
        /* A group that fills the cache plays fastest alone. */
        if (rollout->model->many ? !rollout->waiting.first : evo_lane_group_fills_cache(group))
            break;
    }
    return EVO_OK;
}

static evo_status end_episodes(evo_rollout *rollout, evo_lane_group *group, unsigned lanes) {
    EVO_EACH_LANE (lane, lanes) {
        evo_running_job *job = group->playing[lane].job;
        EVO_TRY(evo_lane_group_end(group, lane));
        if (job->finished == job->episodes.count) push(&rollout->finished, job);
    }
    return EVO_OK;
}

/* A pair keeps the cache for a whole burst. */
static evo_status play_pair(evo_rollout *rollout, evo_lane_group pair[PAIR]) {
    for (int i = 0; i < rollout->burst && (pair[0].batch.live | pair[1].batch.live); i++) {
        unsigned ended[PAIR] = {0};
        EVO_TRY(evo_lane_groups_step(pair, ended));
        if (!(ended[0] | ended[1])) continue;
        for (int n = 0; n < PAIR; n++) EVO_TRY(end_episodes(rollout, &pair[n], ended[n]));
        /* A slow episode starts only in the next advance, once the caller has seen this one end. */
        if (!evo_lane_group_is_slow(&pair[!ended[0]])) EVO_TRY(refill(rollout));
    }
    return EVO_OK;
}

/* One step of a vector game, whose call costs so much that it takes all groups. */
static evo_status play_together(evo_rollout *rollout) {
    int count;
    EVO_TRY(evo_lane_groups_step_together(rollout->groups, rollout->group_count, rollout->stepped,
                                          rollout->ended, &count));
    for (int i = 0; i < count; i++)
        EVO_TRY(end_episodes(rollout, evo_lane_group_of(rollout->stepped[i]), rollout->ended[i]));
    return EVO_OK;
}

static evo_status play_burst(evo_rollout *rollout) {
    EVO_TRY(refill(rollout));
    if (rollout->model->many) return play_together(rollout);
    for (int i = 0; i < rollout->group_count; i += PAIR)
        EVO_TRY(play_pair(rollout, &rollout->groups[i]));
    return EVO_OK;
}

evo_status evo_rollout_advance(evo_rollout *rollout) {
    double began = evo_seconds();
    EVO_TRY(play_burst(rollout));
    double took = evo_seconds() - began;
    if (took > 100e-6) rollout->burst = (rollout->burst + 1) / 2;
    if (took < 35e-6 && !rollout->model->many && is_playing(rollout)) rollout->burst *= 2;
    return EVO_OK;
}

evo_running_job *evo_rollout_collect(evo_rollout *rollout) { return pop(&rollout->finished); }

void evo_rollout_abandon(evo_rollout *rollout) {
    for (int i = 0; i < rollout->group_count; i++) evo_lane_group_clear(&rollout->groups[i]);
    rollout->waiting = rollout->finished = (queue){0};
    rollout->waiting_episodes = 0;
}

uint64_t evo_rollout_waiting(const evo_rollout *rollout) { return rollout->waiting_episodes; }

bool evo_rollout_busy(const evo_rollout *rollout) {
    return rollout->waiting.first || is_playing(rollout);
}

int evo_rollout_width(const evo_model *model, evo_span agent) {
    const evo_player *player;
    bool slow = evo_model_plays_singly(model) ||
                (evo_player_find(agent, &player) == EVO_OK && player->slow);
    return slow ? 1 : PAIR * model->lanes;
}
