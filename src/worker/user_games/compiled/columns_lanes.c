#include "worker/user_games/compiled/columns.h"

#include "worker/user_games/guard.h"
#include "worker/user_games/user_episode.h"
#include <evocade/lanes.h>

#include <float.h>

enum { ALL = (1U << LANES) - 1 };
// NOLINTNEXTLINE(misc-redundant-expression): the wrapper cannot see the engine's headers
_Static_assert((int)EVO_LARGEST_INPUT == (int)EVO_MAX_VALUE, "the wrapper checks the same limit");

/* A batch's state. The narrow columns follow it, then the wide ones or the rows, and then one
 * gathered episode.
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

static char *row_of(const evo_batch *batch, int lane) {
    const evo_user_game *game = batch->model->data;
    return (char *)wide_of(batch) + lane * evo_row_size(game->lane_step->state_size);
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
    if (!game->lane_step->field_count)
        memcpy(state, row_of(batch, lane), game->lane_step->state_size);
    for (int i = 0; i < game->lane_step->field_count; i++) {
        const evo_field *field = &game->lane_step->fields[i];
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
    scatter_header(batch, lane, played);
    if (!game->lane_step->field_count)
        memcpy(row_of(batch, lane), state, game->lane_step->state_size);
    for (int i = 0; i < game->lane_step->field_count; i++) {
        const evo_field *field = &game->lane_step->fields[i];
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
static bool take_turn(evo_batch *batch, int lane) {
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
                 evo_user_episode_take_numbers(model, played, batch->reward[lane]);
    if (!whole) batch->reward[lane] = 0;
    if (whole && over) batch->status = evo_user_episode_end(model, played, &turn);
    scatter_header(batch, lane, played);
    return over || !whole;
}

LANE_INLINE unsigned playing_in(const evo_batch *batch) {
    return batch->live & ~((const columns *)batch->state)->broken;
}

LANE_INLINE evo_lane_arrays arrays_of(const evo_batch *batch) {
    columns *all = batch->state;
    return (evo_lane_arrays){narrow_of(batch),   wide_of(batch), batch->action,
                             batch->observation, batch->reward,  (int32_t *)&all->turns,
                             all->errors};
}

static void step_each(const evo_batch *batch, unsigned lanes) {
    const evo_user_game *game = batch->model->data;
    const evo_lane_arrays arrays = arrays_of(batch);
    evo_enter_plugin(game->label);
    game->lane_step->step_each(&game->setup, &arrays, lanes);
    evo_leave_plugin();
}

LANE_INLINE unsigned find_unusual(const evo_user_game *game, const evo_batch *batch) {
    const columns *all = batch->state;
    unsigned usual = vmask_bits(vi_equal(all->turns, vi_of(0)) &
                                vi_less(all->steps, vi_of(game->setup.max_steps)));
    return batch->live & (~usual | all->broken);
}

/* Kept out of the steps, which then need few registers. Returns the lanes that have ended. */
__attribute__((noinline)) static unsigned take_turns(evo_batch *batch, unsigned lanes) {
    const columns *all = batch->state;
    unsigned ended = 0;
    unsigned deferred =
        playing_in(batch) & ~vmask_bits(vi_equal(all->turns & EVO_TURN_DEFERRED, vi_of(0)));
    if (deferred) {
        step_each(batch, deferred);
        lanes = find_unusual(batch->model->data, batch);
    }
    EVO_EACH_LANE (lane, lanes) {
        ended |= (unsigned)take_turn(batch, (int)lane) << lane;
        if (batch->status != EVO_OK) return batch->live;
    }
    return ended;
}

/* After the user's step. `odd` lanes get a closer look even without a flag. */
LANE_INLINE unsigned count_step(const evo_user_game *game, evo_batch *batch, unsigned odd) {
    columns *all = batch->state;
    all->steps = (vi)((vu)all->steps + 1);
    unsigned unusual = find_unusual(game, batch) | odd;
    unsigned ended = unusual ? take_turns(batch, unusual) : 0;
    double *restrict sums = all->rewards;
    const float *restrict reward = batch->reward;
    for (int lane = 0; lane < LANES; lane++) sums[lane] += reward[lane];
    return ended;
}

static unsigned step_rows(evo_batch *batch) {
    step_each(batch, playing_in(batch));
    return count_step(batch->model->data, batch, batch->live & find_odd_numbers(batch));
}

static unsigned step_columns(evo_batch *batch) {
    const evo_user_game *game = batch->model->data;
    unsigned playing = playing_in(batch);
    if (playing) {
        const evo_lane_arrays arrays = arrays_of(batch);
        if (playing != ALL) fill_idle_lanes(batch, playing);
        evo_enter_plugin(game->label);
        game->lane_step->step(&game->setup, &arrays, &arrays);
        evo_leave_plugin();
    }
    return count_step(game, batch, 0);
}

/* The model's `many` is two. */
static void step_pair(evo_batch *const batches[], int count, unsigned ended[]) {
    evo_batch *a = batches[0], *b = batches[1];
    const evo_user_game *game = a->model->data;
    (void)count;
    if ((playing_in(a) & playing_in(b)) != ALL) {
        if (!playing_in(a) || !playing_in(b)) {
            ended[0] = step_columns(a);
            ended[1] = a->status == EVO_OK ? step_columns(b) : 0;
            return;
        }
        if (playing_in(a) != ALL) fill_idle_lanes(a, playing_in(a));
        if (playing_in(b) != ALL) fill_idle_lanes(b, playing_in(b));
    }
    const evo_lane_arrays first = arrays_of(a), second = arrays_of(b);
    evo_enter_plugin(game->label);
    game->lane_step->step(&game->setup, &first, &second);
    evo_leave_plugin();
    ended[0] = count_step(game, a, 0);
    ended[1] = a->status == EVO_OK ? count_step(game, b, 0) : 0;
}

static size_t aligned(size_t size) { return (size + 63) / 64 * 64; }

static void adopt(evo_model *model) {
    evo_user_game *game = model->data;
    const evo_lane_step *compiled = game->lane_step;
    game->narrow_columns = 0;
    for (int i = 0; i < compiled->field_count; i++)
        game->narrow_columns += compiled->fields[i].size < 8;
    size_t wide_size = compiled->field_count
                           ? sizeof(uint64_t) * (compiled->field_count - game->narrow_columns)
                           : evo_row_size(compiled->state_size);
    game->wide_offset = aligned(sizeof(columns) + sizeof(uint32_t) * LANES * game->narrow_columns);
    game->gathered_offset = aligned(game->wide_offset + LANES * wide_size);
    model->state_size =
        game->gathered_offset + game->state_offset + compiled->state_size + sizeof(uint32_t);
    game->game.reset = reset;
    game->game.observe = observe;
    game->game.step = compiled->step ? step_columns : step_rows;
    game->game.step_many = compiled->pairs ? step_pair : NULL;
    game->game.outcome = outcome;
    game->game.copy = game->table->copyable ? copy : NULL;
    game->game.release = NULL;
}

const evo_column_kernels EVO_PER_ISA(evo_column_lanes) = {adopt, gather, scatter};
