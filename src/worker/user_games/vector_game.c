#include "worker/user_games/vector_game.h"

#include "worker/user_games/guard.h"

EVO_ISA_DECLARE(evo_user_game_kernels, evo_user_game_lanes);

enum { MAX_WIDTH = 1 << 16, FLAGS = 3 };

static void free_pool(evo_pool *pool) {
    if (!pool) return;
    void *parts[] = {pool->state,
                     pool->slots,
                     pool->seeds,
                     pool->actions,
                     pool->waiting,
                     pool->rows.observations,
                     (void *)pool->episodes,
                     pool->rows.rewards,
                     pool->rows.terminated};
    for (size_t i = 0; i < EVO_COUNT(parts); i++) free(parts[i]);
    free(pool);
}

static evo_status fill_pool(const evo_model *model, evo_pool *pool) {
    const evo_user_game *user_game = model->data;
    size_t width = (size_t)model->many * model->lanes;
    evo_rows *rows = &pool->rows;
    EVO_TRY(evo_allocate(&pool->state, 1, user_game->setup.state_size));
    EVO_TRY(EVO_NEW(pool->slots, width));
    EVO_TRY(EVO_NEW(pool->seeds, width));
    EVO_TRY(EVO_NEW(pool->actions, width * evo_spec_action_size(&model->spec)));
    EVO_TRY(EVO_NEW(pool->episodes, width));
    EVO_TRY(EVO_NEW(pool->waiting, width));
    EVO_TRY(EVO_NEW(rows->observations, width * model->spec.inputs + EVO_MAX_LANES));
    EVO_TRY(EVO_NEW(rows->rewards, width));
    EVO_TRY(EVO_NEW(rows->terminated, FLAGS * width));
    rows->truncated = rows->terminated + width;
    rows->won = rows->truncated + width;
    rows->slots = pool->slots, rows->seeds = pool->seeds, rows->actions = pool->actions;
    return EVO_OK;
}

/* The first batch owns the pool. */
static evo_status join_pool(evo_batch *batch) {
    const evo_model *model = batch->model;
    evo_pool *pool;
    if (evo_pool_member_of(batch)->pool) return EVO_OK;
    if (batch->first) {
        EVO_TRY(join_pool(batch->first));
        pool = evo_pool_member_of(batch->first)->pool;
    } else {
        EVO_TRY(EVO_NEW(pool, 1));
        evo_status status = fill_pool(model, pool);
        if (status != EVO_OK) free_pool(pool);
        EVO_TRY(status);
    }
    *evo_pool_member_of(batch) = (evo_pool_member){pool, pool->taken};
    for (int lane = 0; lane < model->lanes; lane++)
        pool->episodes[pool->taken++] = evo_user_episode_in(batch, lane);
    return EVO_OK;
}

static void release(evo_batch *batch) {
    const evo_user_game *user_game = batch->model->data;
    evo_pool *pool = batch->first ? NULL : evo_pool_member_of(batch)->pool;
    if (pool && pool->used && user_game->table->release)
        EVO_VISIT(user_game, user_game->table->release(&user_game->setup, pool->state));
    free_pool(pool);
}

static void reset(evo_batch *batch, int lane, const evo_episode *episode) {
    if (batch->status == EVO_OK) batch->status = join_pool(batch);
    if (batch->status != EVO_OK) return;
    const evo_pool_member *member = evo_pool_member_of(batch);
    evo_pool *pool = member->pool;
    int slot = member->first_slot + lane;
    *pool->episodes[slot] =
        (evo_user_episode){.seed = evo_user_game_seed(batch->model, episode->key)};
    pool->waiting_count += !pool->waiting[slot];
    pool->waiting[slot] = true;
}

static evo_status call(const evo_model *model, evo_pool *pool,
                       const char *(*entry)(const evo_setup *, void *, const evo_rows *)) {
    const evo_user_game *user_game = model->data;
    const char *error;
    pool->used = true;
    EVO_VISIT(user_game, error = entry(&user_game->setup, pool->state, &pool->rows));
    return error ? evo_user_episode_take_error(model, pool->episodes[*pool->slots], error) : EVO_OK;
}

evo_status evo_pool_start(const evo_model *model, evo_pool *pool) {
    const evo_user_game *user_game = model->data;
    size_t inputs = model->spec.inputs;
    int count = 0;
    for (const bool *at = pool->waiting; count < pool->waiting_count; at++) {
        at = memchr(at, true, pool->waiting + pool->taken - at);
        int slot = pool->slots[count] = (int)(at - pool->waiting);
        pool->seeds[count++] = pool->episodes[slot]->seed;
        pool->waiting[slot] = false;
    }
    pool->waiting_count = 0;
    pool->rows.count = count;
    EVO_TRY(call(model, pool, user_game->table->vector->reset));
    for (int row = 0; row < count; row++) {
        evo_user_episode *played = pool->episodes[pool->slots[row]];
        memcpy(played->observation, pool->rows.observations + row * inputs, inputs * sizeof(float));
        evo_user_episode_take_numbers(model, played, 0);
    }
    return EVO_OK;
}

evo_status evo_pool_step(const evo_model *model, evo_pool *pool) {
    const evo_user_game *user_game = model->data;
    evo_rows *rows = &pool->rows;
    memset(rows->rewards, 0, rows->count * sizeof(float));
    memset(rows->terminated, 0, rows->count);
    memset(rows->truncated, 0, rows->count);
    memset(rows->won, 0, rows->count);
    return rows->count ? call(model, pool, user_game->table->vector->step) : EVO_OK;
}

evo_status evo_vector_game_adopt(evo_model *model) {
    evo_user_game *user_game = model->data;
    const evo_plugin *table = user_game->table;
    const evo_user_game_kernels *kernels = EVO_ISA_PICK(evo_user_game_lanes);
    int width = table->vector->width;
    if (width < EVO_MAX_LANES || width > MAX_WIDTH)
        return evo_fail(EVO_BAD_INPUT, "its width is %d, but must be from %d to %d", width,
                        EVO_MAX_LANES, MAX_WIDTH);
    if (!table->vector->reset || !table->vector->step)
        return evo_fail(EVO_BAD_INPUT, "its vector needs both reset and step");
    if (table->score || table->draw || table->action_for_keys || table->reseed || table->copyable)
        return evo_fail(EVO_BAD_INPUT, "a vector game has no score, draw, action_for_keys or "
                                       "reseed, and is not copyable");
    user_game->game.reset = reset;
    user_game->game.release = release;
    user_game->game.observe = kernels->observe_pooled;
    user_game->game.step = kernels->step_pooled;
    user_game->game.step_many = kernels->step_pool;
    model->many = width / model->lanes;
    return EVO_OK;
}
