/* Steps a plugin's table for a whole batch. */
#include "common/learn/lane_matrix.h"
#include "worker/user_games/guard.h"
#include "worker/user_games/vector_game.h"

/* evo_user_episode_in, with what a call of the user's code would make the compiler load again. */
typedef struct lane_states {
    char *first;
    size_t size;
} lane_states;

static lane_states episodes_of(const evo_batch *batch) {
    return (lane_states){batch->state, batch->model->state_size / LANES};
}

static evo_user_episode *episode_in(lane_states all, unsigned lane) {
    return (evo_user_episode *)(all.first + lane * all.size);
}

static void observe(evo_batch *batch) {
    lane_states all = episodes_of(batch);
    int inputs = batch->model->spec.inputs;
    if (4 * __builtin_popcount(batch->live) > LANES && LANES > 1) {
        matrix rows = {LANES, inputs, .first = episode_in(all, 0)->observation,
                       .stride = all.size / sizeof(float)};
        transpose(rows, batch->observation, LANES);
        return;
    }
    EVO_EACH_LANE (lane, batch->live)
        for (int i = 0; i < inputs; i++)
            batch->observation[i * LANES + lane] = episode_in(all, lane)->observation[i];
}

/* Nothing here waits for a step's results, so the processor overlaps one lane's with the next's. */
static evo_status call_steps(const evo_batch *batch, evo_turn turns[LANES]) {
    const evo_user_game *user_game = batch->model->data;
    const lane_states all = episodes_of(batch);
    const int controls = batch->model->spec.controls;
    const float *actions = batch->action;
    float gathered[EVO_MAX_CONTROLS];
    EVO_EACH_LANE (lane, batch->live) {
        evo_user_episode *played = episode_in(all, lane);
        const float *action = actions + lane;
        if (controls > 1) {
            for (int i = 0; i < controls; i++) gathered[i] = action[i * LANES];
            action = gathered;
        }
        turns[lane] = (evo_turn){.observation = played->observation};
        if (played->flags & EVO_BROKEN) continue; /* by its reset */
        played->steps++;
        user_game->table->step(&user_game->setup, evo_user_episode_state(user_game, played), action,
                               &turns[lane]);
        if (turns[lane].error)
            EVO_TRY(evo_user_episode_take_error(batch->model, played, turns[lane].error));
    }
    return EVO_OK;
}

/* As integers, magnitudes keep their order, and NaN is above them all. */
LANE_INLINE bool is_in_range(const float *inputs, int count) {
    int last = (count - 1) / LANES * LANES;
    vi largest = (vi)vf_abs(vf_load_first(inputs + last, count - last));
    for (int i = 0; i < last; i += LANES)
        largest = vi_max(largest, (vi)vf_abs(vf_load(inputs + i)));
    return !vmask_bits(vi_less((vi)vf_of(EVO_MAX_VALUE), largest));
}

LANE_INLINE unsigned take_turns(evo_batch *batch, const evo_turn turns[LANES]) {
    const evo_model *model = batch->model;
    const evo_user_game *user_game = model->data;
    const lane_states all = episodes_of(batch);
    const int inputs = model->spec.inputs, max_steps = user_game->setup.max_steps;
    unsigned ended = 0;
    EVO_EACH_LANE (lane, batch->live) {
        evo_user_episode *played = episode_in(all, lane);
        const evo_turn *turn = &turns[lane];
        bool usual = isfinite(turn->reward) && is_in_range(played->observation, inputs);
        bool whole = !(played->flags & EVO_BROKEN) &&
                     (usual || evo_user_episode_take_numbers(model, played, turn->reward));
        played->rewards += batch->reward[lane] = whole ? turn->reward : 0;
        if (whole && !turn->terminated && !turn->truncated && played->steps < max_steps) continue;
        ended |= 1U << lane;
        if (whole && batch->status == EVO_OK)
            batch->status = evo_user_episode_end(model, played, turn);
    }
    return ended;
}

static unsigned step(evo_batch *batch) {
    const evo_user_game *user_game = batch->model->data;
    evo_turn turns[LANES];
    EVO_VISIT(user_game, batch->status = call_steps(batch, turns));
    return batch->status == EVO_OK ? take_turns(batch, turns) : batch->live;
}

/* A vector game. */

static void observe_pooled(evo_batch *batch) {
    evo_pool *pool = evo_pool_member_of(batch)->pool;
    if (pool && pool->waiting_count && batch->status == EVO_OK)
        batch->status = evo_pool_start(batch->model, pool);
    observe(batch);
}

static void add_rows(const evo_batch *batch, evo_pool *pool) {
    const lane_states all = episodes_of(batch);
    const int size = evo_spec_action_size(&batch->model->spec),
              first_slot = evo_pool_member_of(batch)->first_slot;
    int row = pool->rows.count;
    EVO_EACH_LANE (lane, batch->live) {
        evo_user_episode *played = episode_in(all, lane);
        if (played->flags & EVO_BROKEN) continue; /* by its reset */
        played->steps++;
        for (int i = 0; i < size; i++)
            pool->actions[row * size + i] = batch->action[i * LANES + lane];
        pool->slots[row++] = first_slot + (int)lane;
    }
    pool->rows.count = row;
}

/* `row` is the batch's first, and moves past its last. */
static unsigned take_rows(evo_batch *batch, const evo_rows *rows, size_t *row) {
    const lane_states all = episodes_of(batch);
    const int inputs = batch->model->spec.inputs;
    evo_turn turns[LANES];
    size_t at = *row;
    EVO_EACH_LANE (lane, batch->live) {
        evo_user_episode *played = episode_in(all, lane);
        turns[lane] = (evo_turn){0};
        if (played->flags & EVO_BROKEN) continue;
        const float *from = rows->observations + at * inputs;
        for (int i = 0; i < inputs; i += LANES) /* both have room for a whole last vector */
            vf_store(played->observation + i, vf_load(from + i));
        turns[lane] = (evo_turn){.reward = rows->rewards[at],
                                 .terminated = rows->terminated[at],
                                 .truncated = rows->truncated[at],
                                 .won = rows->won[at]};
        at++;
    }
    *row = at;
    return take_turns(batch, turns);
}

static void step_pool(evo_batch *const batches[], int count, unsigned ended[]) {
    evo_pool *pool = evo_pool_member_of(*batches)->pool;
    pool->rows.count = 0;
    for (int i = 0; i < count; i++) add_rows(batches[i], pool);
    evo_status status = batches[0]->status = evo_pool_step((*batches)->model, pool);
    size_t row = 0;
    for (int i = 0; i < count; i++)
        ended[i] = status == EVO_OK ? take_rows(batches[i], &pool->rows, &row) : batches[i]->live;
}

static unsigned step_pooled(evo_batch *batch) {
    unsigned ended;
    step_pool(&batch, 1, &ended);
    return ended;
}

const evo_user_game_kernels EVO_PER_ISA(evo_user_game_lanes) = {observe, step, observe_pooled,
                                                                step_pooled, step_pool};
