#include "worker/user_games/compiled/columns.h"

#include "worker/user_games/guard.h"
#include "worker/user_games/user_episode.h"
#include <evocade/lanes.h>

#include <float.h>

enum { ALL = (1U << LANES) - 1 };

/* A batch's state. The narrow columns follow it, then the wide ones, and then one gathered episode.
 */
typedef struct columns {
    _Alignas(64) vi steps;
    vi turns; /* the flags of the latest step */
    double rewards[LANES];
    uint64_t seeds[LANES];
    uint32_t flags[LANES];
    const char *errors[LANES];
    unsigned broken; /* lanes whose reset failed */
} columns;

static uint32_t *narrow_of(const evo_batch *batch) {
    return (uint32_t *)((columns *)batch->state + 1);
}

static uint64_t *wide_of(const evo_batch *batch) {
    const evo_user_game *game = batch->model->data;
    return (uint64_t *)((char *)batch->state + game->wide_offset);
}

static evo_user_episode *gathered_of(const evo_batch *batch) {
    const evo_user_game *game = batch->model->data;
    return (evo_user_episode *)((char *)batch->state + game->gathered_offset);
}

/* All but the user's own state. */
static evo_user_episode *gather_header(const evo_batch *batch, int lane) {
    const columns *all = batch->state;
    evo_user_episode *played = gathered_of(batch);
    *played = (evo_user_episode){.seed = all->seeds[lane],
                                 .rewards = all->rewards[lane],
                                 .steps = all->steps[lane],
                                 .flags = all->flags[lane]};
    for (int i = 0; i < batch->model->spec.inputs; i++)
        played->observation[i] = batch->observation[i * LANES + lane];
    return played;
}

static void scatter_header(evo_batch *batch, int lane, const evo_user_episode *played) {
    columns *all = batch->state;
    all->seeds[lane] = played->seed;
    all->rewards[lane] = played->rewards;
    all->steps[lane] = played->steps;
    all->flags[lane] = played->flags;
    all->broken = (all->broken & ~(1U << lane)) | (unsigned)((played->flags & EVO_BROKEN) != 0)
                                                      << lane;
    for (int i = 0; i < batch->model->spec.inputs; i++)
        batch->observation[i * LANES + lane] = played->observation[i];
}

static evo_user_episode *gather(const evo_batch *batch, int lane) {
    const evo_user_game *game = batch->model->data;
    evo_user_episode *played = gather_header(batch, lane);
    char *state = evo_user_episode_state(game, played);
    const evo_field *field = game->lane_step->fields, *end = field + game->lane_step->field_count;
    for (; field < end; field++) {
        size_t at = (size_t)field->column * LANES + lane;
        /* The fields are in order, so the next one writes over what a short one spills. */
        if (field->size == 8)
            memcpy(state + field->offset, wide_of(batch) + at, 8);
        else
            memcpy(state + field->offset, narrow_of(batch) + at, 4);
    }
    return played;
}

static void scatter_from(evo_batch *batch, int lane, const evo_user_episode *played) {
    const evo_user_game *game = batch->model->data;
    const char *state = evo_user_episode_state(game, played);
    const evo_field *field = game->lane_step->fields, *end = field + game->lane_step->field_count;
    scatter_header(batch, lane, played);
    for (; field < end; field++) {
        size_t at = (size_t)field->column * LANES + lane;
        if (field->size == 8)
            memcpy(wide_of(batch) + at, state + field->offset, 8);
        else
            memcpy(narrow_of(batch) + at, state + field->offset, 4);
    }
}

static void scatter(evo_batch *batch, int lane) { scatter_from(batch, lane, gathered_of(batch)); }

static void copy(evo_batch *to, unsigned lanes, const evo_batch *from, int lane) {
    const evo_user_episode *played = gather(from, lane);
    EVO_EACH_LANE (target, lanes) scatter_from(to, (int)target, played);
}

static void reset(evo_batch *batch, int lane, const evo_episode *episode) {
    if (batch->status != EVO_OK) return;
    batch->status = evo_user_game_reset(batch->model, gathered_of(batch), episode);
    scatter(batch, lane);
}

static void outcome(const evo_batch *batch, int lane, evo_outcome *result) {
    const evo_user_game *game = batch->model->data;
    evo_user_game_outcome(batch->model,
                          game->table->score ? gather(batch, lane) : gather_header(batch, lane),
                          result);
}

/* Resets and steps write the observation in its place. */
static void observe(evo_batch *batch) { (void)batch; }

static void repeat_lane(uint32_t *rows, int count, vmask kept, int lane) {
    for (vu *row = (vu *)rows; row < (vu *)rows + count; row++)
        *row = vu_select(kept, *row, vu_of((*row)[lane]));
}

/* The user's step may crash on an episode that has ended, so idle lanes play a copy of another. */
__attribute__((noinline)) static void fill_idle_lanes(evo_batch *batch, unsigned playing) {
    const evo_user_game *game = batch->model->data;
    int lane = __builtin_ctz(playing);
    vmask kept = vmask_of_bits(playing);
    repeat_lane(narrow_of(batch), game->narrow_columns, kept, lane);
    repeat_lane((uint32_t *)batch->action, game->lane_step->action_size, kept, lane);
    uint64_t *row = wide_of(batch);
    for (int n = game->narrow_columns; n < game->lane_step->field_count; n++, row += LANES) {
        uint64_t word = row[lane];
        for (unsigned i = 0; i < LANES; i++) row[i] = playing >> i & 1 ? row[i] : word;
    }
}

/* As integers, magnitudes keep their order, and NaN is above them all. */
LANE_INLINE unsigned find_odd_numbers(const evo_batch *batch) {
    const vf *input = (const vf *)batch->observation, *end = input + batch->model->spec.inputs;
    vi largest = vi_of(0);
    for (; input < end; input++) largest = vi_max(largest, (vi)vf_abs(*input));
    return vmask_bits(vi_less((vi)vf_of(EVO_MAX_VALUE), largest) |
                      vi_less((vi)vf_of(FLT_MAX), (vi)vf_abs(*(vf *)batch->reward)));
}

/* For a lane whose step was not an ordinary one. Returns whether its episode is over. */
static bool take_turn(evo_batch *batch, int lane, bool odd) {
    const evo_model *model = batch->model;
    const evo_user_game *game = model->data;
    const columns *all = batch->state;
    evo_user_episode *played = gather_header(batch, lane);
    int flags = all->turns[lane];
    evo_turn turn = {.terminated = flags & EVO_TURN_TERMINATED, .won = flags & EVO_TURN_WON};
    bool over = flags & (EVO_TURN_TERMINATED | EVO_TURN_TRUNCATED) ||
                played->steps >= game->setup.max_steps;
    if (!(played->flags & EVO_BROKEN) && flags & EVO_TURN_ERROR)
        batch->status = evo_user_episode_take_error(model, played, all->errors[lane]);
    bool whole = !(played->flags & EVO_BROKEN) &&
                 (!odd || evo_user_episode_take_numbers(model, played, batch->reward[lane]));
    if (!whole) batch->reward[lane] = 0;
    if (whole && over) batch->status = evo_user_episode_end(model, played, &turn);
    scatter_header(batch, lane, played);
    return over || !whole;
}

/* Kept out of `step`, which then needs few registers. Returns the lanes that have ended. */
__attribute__((noinline)) static unsigned take_turns(evo_batch *batch, unsigned lanes,
                                                     unsigned odd) {
    unsigned ended = 0;
    EVO_EACH_LANE (lane, lanes) {
        ended |= (unsigned)take_turn(batch, (int)lane, odd >> lane & 1) << lane;
        if (batch->status != EVO_OK) return batch->live;
    }
    return ended;
}

static void call_step(evo_batch *batch, unsigned playing) {
    const evo_user_game *game = batch->model->data;
    columns *all = batch->state;
    const evo_lane_arrays arrays = {narrow_of(batch),   wide_of(batch), batch->action,
                                    batch->observation, batch->reward,  (int32_t *)&all->turns,
                                    all->errors};
    if (playing != ALL) fill_idle_lanes(batch, playing);
    evo_enter_plugin(game->label);
    game->lane_step->step(&game->setup, &arrays);
    EVO_EACH_LANE (lane, playing & ~vmask_bits(vi_less(all->turns, vi_of(EVO_TURN_DEFERRED))))
        game->lane_step->step_deferred(&game->setup, &arrays, (int)lane);
    evo_leave_plugin();
}

static unsigned step(evo_batch *batch) {
    const evo_user_game *game = batch->model->data;
    columns *all = batch->state;
    unsigned playing = batch->live & ~all->broken;
    if (playing) call_step(batch, playing);
    all->steps = (vi)((vu)all->steps + 1);
    unsigned odd = find_odd_numbers(batch);
    unsigned usual = vmask_bits(vi_equal(all->turns, vi_of(0)) &
                                vi_less(all->steps, vi_of(game->setup.max_steps)));
    unsigned unusual = batch->live & (~usual | odd | all->broken);
    unsigned ended = unusual ? take_turns(batch, unusual, odd) : 0;
    double *restrict sums = all->rewards;
    const float *restrict reward = batch->reward;
    for (int lane = 0; lane < LANES; lane++) sums[lane] += reward[lane];
    return ended;
}

static size_t aligned(size_t size) { return (size + 63) / 64 * 64; }

static void adopt(evo_model *model) {
    evo_user_game *game = model->data;
    const evo_lane_step *compiled = game->lane_step;
    game->narrow_columns = 0;
    for (int i = 0; i < compiled->field_count; i++)
        game->narrow_columns += compiled->fields[i].size < 8;
    size_t wide_columns = compiled->field_count - game->narrow_columns;
    game->wide_offset = aligned(sizeof(columns) + sizeof(uint32_t) * LANES * game->narrow_columns);
    game->gathered_offset = aligned(game->wide_offset + sizeof(uint64_t) * LANES * wide_columns);
    model->state_size =
        game->gathered_offset + game->state_offset + compiled->state_size + sizeof(uint32_t);
    game->game.reset = reset;
    game->game.observe = observe;
    game->game.step = step;
    game->game.outcome = outcome;
    game->game.copy = game->table->copyable ? copy : NULL;
    game->game.release = NULL;
}

const evo_column_kernels EVO_PER_ISA(evo_column_lanes) = {adopt, gather, scatter};
