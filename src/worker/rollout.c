#include "worker/rollout.h"

#include "common/clock.h"
#include "worker/player.h"

/* One batch's step is a long chain of dependent instructions. The processor overlaps two. */
enum { TABLES = 2 };

typedef struct seat {
    evo_task *task;
    uint32_t episode;
    uint64_t first_tick;
} seat;

/* A batch and who plays in it. */
typedef struct table {
    evo_batch batch;
    const evo_player *player;
    void *self;
    uint64_t tick;
    seat seats[EVO_MAX_LANES];
    evo_bytes *traces[EVO_MAX_LANES];
    unsigned traced;
    double rewards[EVO_MAX_LANES];
} table;

typedef struct queue {
    evo_task *first, *last;
} queue;

struct evo_rollout {
    const evo_model *model;
    bool sum_rewards;
    table tables[TABLES];
    queue waiting, finished;
    uint64_t waiting_episodes, serial;
    int burst; /* steps in one advance */
};

static void push(queue *tasks, evo_task *task) {
    task->next = NULL;
    *(tasks->first ? &tasks->last->next : &tasks->first) = task;
    tasks->last = task;
}

static evo_task *pop(queue *tasks) {
    evo_task *task = tasks->first;
    if (task) tasks->first = task->next;
    return task;
}

static bool is_playing(const evo_rollout *rollout) {
    unsigned live = 0;
    for (int i = 0; i < TABLES; i++) live |= rollout->tables[i].batch.live;
    return live;
}

static bool is_slow(const table *at) { return at->batch.model->slow || at->player->slow; }

static void dismiss_player(table *at) {
    if (at->self) at->player->destroy(at->self);
    at->player = NULL;
    at->self = NULL;
}

evo_status evo_rollout_create(const evo_model *model, bool sum_rewards, evo_rollout **rollout) {
    evo_rollout *made;
    EVO_TRY(EVO_NEW(made, 1));
    *made = (evo_rollout){.model = model, .sum_rewards = sum_rewards, .burst = 1};
    for (int i = 0; i < TABLES; i++) {
        evo_status status = evo_batch_init(&made->tables[i].batch, model);
        if (status != EVO_OK) {
            evo_rollout_destroy(made);
            return status;
        }
    }
    *rollout = made;
    return EVO_OK;
}

void evo_rollout_destroy(evo_rollout *rollout) {
    for (int i = 0; rollout && i < TABLES; i++) {
        dismiss_player(&rollout->tables[i]);
        evo_batch_free(&rollout->tables[i].batch);
    }
    free(rollout);
}

void evo_rollout_add(evo_rollout *rollout, evo_task *task) {
    task->started = task->finished = 0;
    task->serial = ++rollout->serial;
    rollout->waiting_episodes += task->episodes.count;
    push(&rollout->waiting, task);
}

/* Says whether the table can take the agent now, and changes its player if it is empty. */
static evo_status admit(table *at, evo_span agent, bool *admitted) {
    bool same_kind = at->player && at->player->kind == evo_agent_kind_of(agent);
    *admitted =
        !at->batch.live || (same_kind && (!at->player->fits || at->player->fits(at->self, agent)));
    if (same_kind || !*admitted) return EVO_OK;
    dismiss_player(at);
    EVO_TRY(evo_player_find(agent, &at->player));
    return at->player->create(&at->batch, &at->self);
}

static evo_status begin_episode(evo_rollout *rollout, table *at, int lane, evo_task *task,
                                uint32_t n) {
    evo_episode episode = evo_episode_at(&task->episodes, n);
    episode.opponent = task->opponent;
    EVO_TRY(at->player->seat(at->self, lane, &(evo_seating){task->agent, task->serial, &episode}));
    rollout->model->game->reset(&at->batch, lane, &episode);
    at->seats[lane] = (seat){task, n, at->tick};
    at->rewards[lane] = 0;
    at->traces[lane] = task->traces ? &task->traces[n] : NULL;
    at->traced = (at->traced & ~(1U << lane)) | (unsigned)(task->traces != NULL) << lane;
    at->batch.live |= 1U << lane;
    return at->batch.status;
}

static evo_status start_episode(evo_rollout *rollout, table *at, int lane) {
    evo_task *task = rollout->waiting.first;
    uint32_t n = task->started++;
    if (task->started == task->episodes.count) pop(&rollout->waiting);
    rollout->waiting_episodes--;
    return begin_episode(rollout, at, lane, task, n);
}

static evo_status refill(evo_rollout *rollout, table *at) {
    const evo_model *model = rollout->model;
    EVO_EACH_LANE (lane, ~at->batch.live & ((1U << model->lanes) - 1)) {
        if (!rollout->waiting.first) break;
        evo_span agent = rollout->waiting.first->agent;
        bool admitted;
        EVO_TRY(admit(at, agent, &admitted));
        if (!admitted || (is_slow(at) && is_playing(rollout))) break;
        EVO_TRY(start_episode(rollout, at, lane));
    }
    return EVO_OK;
}

static evo_status end_episode(evo_rollout *rollout, table *at, int lane) {
    const seat *place = &at->seats[lane];
    evo_outcome *outcome = &place->task->outcomes[place->episode];
    *outcome = (evo_outcome){0};
    rollout->model->game->outcome(&at->batch, lane, outcome);
    outcome->steps = (uint32_t)(at->tick - place->first_tick);
    outcome->reward = outcome->flags & EVO_BROKEN ? outcome->score : at->rewards[lane];
    at->batch.live &= ~(1U << lane);
    if (outcome->flags & EVO_AGAIN) {
        if (at->traces[lane]) at->traces[lane]->size = 0;
        return begin_episode(rollout, at, lane, place->task, place->episode);
    }
    if (++place->task->finished == place->task->episodes.count)
        push(&rollout->finished, place->task);
    return EVO_OK;
}

static evo_status witness(table *at, unsigned ended) {
    evo_bytes unwanted = {0}, *traces[EVO_MAX_LANES];
    EVO_EACH_LANE (lane, at->batch.live)
        traces[lane] = at->traces[lane] ? at->traces[lane] : &unwanted;
    evo_status status = at->player->witness(at->self, ended, traces);
    evo_bytes_free(&unwanted);
    return status;
}

static evo_status step(evo_rollout *rollout, table *at) {
    const evo_model *model = rollout->model;
    unsigned ended = model->game->step(&at->batch) & at->batch.live;
    EVO_TRY(at->batch.status);
    at->tick++;
    if (rollout->sum_rewards)
        for (int lane = 0; lane < model->lanes; lane++) at->rewards[lane] += at->batch.reward[lane];
    if (at->traced && at->player->witness) EVO_TRY(witness(at, ended));
    if (!ended) return EVO_OK;
    EVO_EACH_LANE (lane, ended) EVO_TRY(end_episode(rollout, at, lane));
    /* A slow episode starts only in the next advance, once the caller has seen this one's end. */
    return is_slow(at) ? EVO_OK : refill(rollout, at);
}

static void choose_actions(evo_rollout *rollout) {
    table *a = &rollout->tables[0], *b = &rollout->tables[1];
    if (a->batch.live) rollout->model->game->observe(&a->batch);
    if (b->batch.live) rollout->model->game->observe(&b->batch);
    if (a->batch.live && b->batch.live && a->player == b->player && a->player->act_in_pair) {
        a->player->act_in_pair(a->self, b->self);
        return;
    }
    if (a->batch.live) a->player->act(a->self);
    if (b->batch.live) b->player->act(b->self);
}

static evo_status play_burst(evo_rollout *rollout) {
    table *const first = rollout->tables, *const end = first + TABLES;
    for (table *at = first; at < end; at++) EVO_TRY(refill(rollout, at));
    for (int i = 0; i < rollout->burst && is_playing(rollout); i++) {
        choose_actions(rollout);
        for (table *at = first; at < end; at++) {
            EVO_TRY(at->batch.status);
            if (at->batch.live) EVO_TRY(step(rollout, at));
        }
    }
    return EVO_OK;
}

evo_status evo_rollout_advance(evo_rollout *rollout) {
    double began = evo_seconds();
    EVO_TRY(play_burst(rollout));
    double took = evo_seconds() - began;
    if (took > 100e-6) rollout->burst = (rollout->burst + 1) / 2;
    if (took < 35e-6 && is_playing(rollout)) rollout->burst *= 2;
    return EVO_OK;
}

evo_task *evo_rollout_collect(evo_rollout *rollout) { return pop(&rollout->finished); }

void evo_rollout_abandon(evo_rollout *rollout) {
    for (table *at = rollout->tables; at < rollout->tables + TABLES; at++) {
        dismiss_player(at);
        at->batch.live = 0;
        at->batch.status = EVO_OK;
    }
    rollout->waiting = rollout->finished = (queue){0};
    rollout->waiting_episodes = 0;
}

uint64_t evo_rollout_waiting(const evo_rollout *rollout) { return rollout->waiting_episodes; }

bool evo_rollout_busy(const evo_rollout *rollout) {
    return rollout->waiting.first || is_playing(rollout);
}

int evo_rollout_width(const evo_model *model, evo_span agent) {
    const evo_player *player;
    bool slow = model->slow || (evo_player_find(agent, &player) == EVO_OK && player->slow);
    return slow ? 1 : TABLES * model->lanes;
}

evo_status evo_play(const evo_model *model, evo_task *task) {
    evo_rollout *rollout;
    EVO_TRY(evo_rollout_create(model, true, &rollout));
    evo_rollout_add(rollout, task);
    evo_status status = EVO_OK;
    while (status == EVO_OK && evo_rollout_busy(rollout)) status = evo_rollout_advance(rollout);
    evo_rollout_destroy(rollout);
    return status;
}
