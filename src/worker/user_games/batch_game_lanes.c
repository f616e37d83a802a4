/* Each entry of a user's batch game, called on a view of the batch that has the user's own model
 * and state. */
#include "worker/user_games/batch_game.h"
#include "worker/user_games/guard.h"
#include "worker/user_games/user_episode.h"

#include <evocade/lanes.h>

/* The user's state follows it. */
typedef struct episodes {
    _Alignas(64) vi steps;
    uint64_t seeds[LANES];
    unsigned over, cut, broken; /* `cut` by the step limit */
} episodes;

LANE_INLINE evo_batch view_of(const evo_batch *batch) {
    const evo_user_game *user_game = batch->model->data;
    return (evo_batch){.model = &user_game->inner,
                       .state = (episodes *)batch->state + 1,
                       .observation = batch->observation,
                       .action = batch->action,
                       .reward = batch->reward,
                       .live = batch->live,
                       .status = batch->status};
}

/* Runs a statement with `table` and `view` in scope. */
#define ON_VIEW(batch, statement)                                                                  \
    evo_batch view = view_of(batch);                                                               \
    const evo_game *table = view.model->game;                                                      \
    EVO_VISIT((const evo_user_game *)(batch)->model->data, statement)

static void blame(const evo_batch *batch, unsigned lanes, const char *what) {
    const episodes *all = batch->state;
    EVO_EACH_LANE (lane, lanes)
        evo_user_episode_blame(
            batch->model, &(evo_user_episode){.seed = all->seeds[lane], .steps = all->steps[lane]},
            what);
}

static void release(evo_batch *batch) { ON_VIEW(batch, table->release(&view)); }

static void reset(evo_batch *batch, int lane, const evo_episode *episode) {
    const evo_model *model = batch->model;
    episodes *all = batch->state;
    if (model->fresh && model->game->release) release(batch);
    if (model->fresh) memset(all, 0, model->state_size);
    all->steps[lane] = 0;
    all->seeds[lane] = episode->key;
    unsigned others = ~(1U << lane);
    all->over &= others, all->cut &= others, all->broken &= others;
    ON_VIEW(batch, table->reset(&view, lane, episode));
    batch->status = view.status;
}

/* An infinite input may mean "nothing in sight", so it is only clamped. */
static void tame(evo_batch *batch) {
    episodes *all = batch->state;
    unsigned blind = 0;
    for (vf *x = (vf *)batch->observation, *end = x + batch->model->spec.inputs; x < end; x++) {
        vmask number = vf_equal(*x, *x);
        blind |= ~vmask_bits(number);
        *x = vf_select(number, vf_clamp(*x, -EVO_MAX_VALUE, EVO_MAX_VALUE), vf_of(0));
    }
    /* Only some players look at the last observation, so it must not decide a score. */
    blind &= batch->live & ~all->over;
    blame(batch, blind & ~all->broken, "an input that is NaN");
    all->broken |= blind;
}

static void observe(evo_batch *batch) {
    ON_VIEW(batch, table->observe(&view));
    batch->status = view.status;
    /* As integers, magnitudes keep their order, and NaN is above them all. */
    vi largest = {0};
    for (int i = 0; i < view.model->spec.inputs; i++)
        largest = vi_max(largest, (vi)vf_abs(((const vf *)view.observation)[i]));
    if (vmask_bits(vi_less((vi)vf_of(EVO_MAX_VALUE), largest)) & view.live) tame(batch);
}

/* Returns the lanes that are over, given those that the game ended. */
LANE_INLINE unsigned end_step(evo_batch *batch, unsigned ended) {
    const evo_user_game *user_game = batch->model->data;
    episodes *all = batch->state;
    vf *reward = (vf *)batch->reward;
    all->steps = (vi)((vu)all->steps + 1);
    vmask finite = vf_less(vf_abs(*reward), vf_of(INFINITY));
    unsigned unpaid = ~vmask_bits(finite) & batch->live,
             late = vmask_bits(vi_equal(all->steps, vi_of(user_game->setup.max_steps)));
    if (!((ended | unpaid | late | all->broken) & batch->live)) return 0;
    blame(batch, unpaid & ~all->broken, "a reward that is not finite");
    *reward = vf_select(finite, *reward, vf_of(0));
    all->broken |= unpaid;
    all->cut |= late & ~ended & batch->live;
    ended = (ended | late | all->broken) & batch->live;
    all->over |= ended;
    if (batch->status == EVO_OK) batch->status = evo_user_game_refuse_float_modes(batch->model);
    return ended;
}

static unsigned step(evo_batch *batch) {
    unsigned ended;
    ON_VIEW(batch, ended = table->step(&view));
    batch->status = view.status;
    return end_step(batch, ended);
}

static void step_many(evo_batch *const batches[], int count, unsigned ended[]) {
    for (int i = 0; i + 1 < count; i += 2) {
        evo_batch second = view_of(batches[i + 1]), *pair[2] = {NULL, &second};
        ON_VIEW(batches[i], (*pair = &view, table->step_many(pair, 2, ended + i)));
        for (int n = 0; n < 2; n++) {
            batches[i + n]->status = pair[n]->status;
            ended[i + n] = end_step(batches[i + n], ended[i + n]);
        }
    }
    if (count % 2) ended[count - 1] = step(batches[count - 1]);
}

static void outcome(const evo_batch *batch, int lane, evo_outcome *result) {
    const episodes *all = batch->state;
    ON_VIEW(batch, table->outcome(&view, lane, result));
    result->flags &= EVO_WON | EVO_TRUNCATED | EVO_BROKEN;
    if (all->cut >> lane & 1) result->flags |= EVO_TRUNCATED;
    bool broken = all->broken >> lane & 1 || result->flags & EVO_BROKEN;
    if (!broken && evo_outcome_is_finite(result)) return;
    if (!broken) blame(batch, 1U << lane, "a score or an objective that is not finite");
    *result = (evo_outcome){.score = NAN, .flags = EVO_BROKEN};
}

static unsigned spread(unsigned bits, unsigned lanes, unsigned source, int lane) {
    return source >> lane & 1 ? bits | lanes : bits & ~lanes;
}

static void copy(evo_batch *to, unsigned lanes, const evo_batch *from, int lane) {
    episodes *all = to->state;
    const episodes *source = from->state;
    all->steps = vi_select(vmask_of_bits(lanes), vi_of(source->steps[lane]), all->steps);
    EVO_EACH_LANE (target, lanes) all->seeds[target] = source->seeds[lane];
    all->over = spread(all->over, lanes, source->over, lane);
    all->cut = spread(all->cut, lanes, source->cut, lane);
    all->broken = spread(all->broken, lanes, source->broken, lane);
    const evo_batch original = view_of(from);
    ON_VIEW(to, table->copy(&view, lanes, &original, lane));
    to->status = view.status;
}

static int costliest_lane(const evo_batch *batch) {
    int lane;
    ON_VIEW(batch, lane = table->costliest_lane(&view));
    return lane >= 0 && lane < LANES && batch->live >> lane & 1 ? lane : -1;
}

static void reseed(evo_batch *batch, int lane, uint64_t key) {
    ON_VIEW(batch, table->reseed(&view, lane, key));
}

static void prospects(const evo_batch *batch, float *value) {
    ON_VIEW(batch, table->prospects(&view, value));
}

static bool passed(const evo_model *model, const bool *won) {
    const evo_user_game *user_game = model->data;
    bool result;
    EVO_VISIT(user_game, result = user_game->inner.game->passed(&user_game->inner, won));
    return result;
}

static void draw(const evo_batch *batch, int lane, evo_scene *scene) {
    ON_VIEW(batch, table->draw(&view, lane, scene));
}

static int action_for_keys(const evo_batch *batch, int lane, unsigned keys) {
    const evo_game_spec *spec = &batch->model->spec;
    int action;
    ON_VIEW(batch, action = table->action_for_keys(&view, lane, keys));
    return action >= 0 && action < spec->actions ? action : spec->idle_action;
}

const evo_batch_game_kernels EVO_PER_ISA(evo_batch_game_lanes) = {
    .entries = {.reset = reset,
                .observe = observe,
                .step = step,
                .outcome = outcome,
                .step_many = step_many,
                .release = release,
                .copy = copy,
                .costliest_lane = costliest_lane,
                .reseed = reseed,
                .prospects = prospects,
                .passed = passed,
                .draw = draw,
                .action_for_keys = action_for_keys},
    .state_offset = sizeof(episodes),
};
