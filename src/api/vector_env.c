/* A vector env keeps environment n in lane n % lanes of batch n / lanes. */
#include "api/common.h"
#include "api/env_rules.h"
#include "api/seed_stream.h"
#include "worker/rollout/stepper.h"

typedef struct env_batch {
    evo_batch batch;
    int first, count;    /* the environments that it holds */
    unsigned terminated; /* lanes, as of the latest step or reset */
    unsigned truncated, won;
    uint64_t began[EVO_MAX_LANES]; /* the tick of each lane's latest reset */
} env_batch;

struct evo_vector_env {
    evo_model model;
    evo_description shown;
    env_batch *batches;
    evo_seed_stream *seeds; /* [count] */
    int count, batch_count, max_steps;
    uint64_t tick; /* steps so far */
    bool begun;    /* all have had a reset, and the game has not failed since */
};

static evo_status open_model(evo_model *model, const char *game) {
    EVO_AUTO(evo_json) section = NULL;
    if (!game) return evo_fail(EVO_BAD_INPUT, "a vector env needs the name of a game");
    EVO_TRY(evo_section_of_text(game, &section));
    EVO_TRY(evo_model_read(model, section));
    if (model->game->from_user)
        return evo_fail(EVO_BAD_INPUT, "a vector env plays only built-in games, not a %s",
                        model->game->name);
    return evo_model_open(model);
}

static evo_status open_batches(evo_vector_env *env, const char *game) {
    if (env->count < 1 || env->count > EVO_MAX_ENVS)
        return evo_fail(EVO_BAD_INPUT, "there are %d environments, but must be from 1 to %d",
                        env->count, EVO_MAX_ENVS);
    if (env->max_steps < 0)
        return evo_fail(EVO_BAD_INPUT, "max_steps is %d, but must be 0 or more", env->max_steps);
    EVO_TRY(open_model(&env->model, game));
    evo_description_of_spec(&env->shown, &env->model.spec);
    EVO_TRY(EVO_NEW(env->seeds, env->count));
    for (int n = 0; n < env->count; n++) env->seeds[n] = (evo_seed_stream){evo_subkey(0, n), 1};

    int lanes = env->model.lanes;
    EVO_TRY(EVO_NEW(env->batches, (env->count + lanes - 1) / lanes));
    for (int first = 0; first < env->count; first += lanes) {
        env_batch *at = &env->batches[env->batch_count++];
        at->first = first;
        at->count = EVO_MIN(lanes, env->count - first);
        EVO_TRY(evo_batch_init(&at->batch, &env->model));
    }
    return EVO_OK;
}

evo_status evo_vector_env_open(const char *game, int count, int max_steps, evo_vector_env **env) {
    EVO_IN_C_LOCALE;
    EVO_TRY(EVO_NEW(*env, 1));
    (*env)->count = count;
    (*env)->max_steps = max_steps;
    evo_status status = open_batches(*env, game);
    if (status == EVO_OK) return EVO_OK;
    evo_vector_env_close(*env);
    *env = NULL;
    return status;
}

void evo_vector_env_close(evo_vector_env *env) {
    if (!env) return;
    for (int i = 0; i < env->batch_count; i++) evo_batch_free(&env->batches[i].batch);
    evo_model_free(&env->model);
    free(env->batches);
    free(env->seeds);
    free(env);
}

const evo_layout *evo_vector_env_layout(const evo_vector_env *env) { return &env->shown.layout; }

static evo_status check_index(const evo_vector_env *env, int n) {
    if (n >= 0 && n < env->count) return EVO_OK;
    return evo_fail(EVO_BAD_INPUT, "there is no environment %d; they are 0 to %d", n,
                    env->count - 1);
}

static evo_status check_begun(const evo_vector_env *env) {
    if (env->begun) return EVO_OK;
    return evo_fail(EVO_BAD_INPUT, "no episodes are under way; reset all environments first");
}

evo_status evo_vector_env_seed(evo_vector_env *env, int n, const uint64_t words[4]) {
    EVO_TRY(check_index(env, n));
    env->seeds[n] = (evo_seed_stream){evo_uint128_of(words[0], words[1]),
                                      evo_uint128_of(words[2], words[3] | 1)};
    return EVO_OK;
}

static unsigned all_lanes(const env_batch *at) { return (1U << at->count) - 1; }

/* Resets those lanes, and brings the observations of all up to date. */
static evo_status reset_and_observe(evo_vector_env *env, env_batch *at, unsigned lanes) {
    EVO_EACH_LANE (lane, lanes) {
        uint64_t seed = evo_next_seed(&env->seeds[at->first + lane]);
        evo_episode episode = evo_episode_of_seed(&env->model, seed);
        env->model.game->reset(&at->batch, (int)lane, &episode);
        at->batch.reward[lane] = 0;
        at->began[lane] = env->tick;
    }
    EVO_TRY(at->batch.status);
    at->terminated &= ~lanes;
    at->truncated &= ~lanes;
    at->won &= ~lanes;
    at->batch.live = all_lanes(at);
    env->model.game->observe(&at->batch);
    return at->batch.status;
}

static void report_flags(unsigned lanes, int count, bool *flags) {
    memset(flags, 0, count * sizeof *flags);
    EVO_EACH_LANE (lane, lanes) flags[lane] = true;
}

static void report(const env_batch *at, const evo_turns *turns) {
    const evo_batch *batch = &at->batch;
    size_t inputs = batch->model->spec.inputs, lanes = batch->model->lanes;
    for (int lane = 0; lane < at->count; lane++) {
        size_t n = at->first + lane;
        float *row = turns->observations + n * inputs;
        for (size_t i = 0; i < inputs; i++) row[i] = batch->observation[i * lanes + lane];
        evo_outcome outcome = {0};
        batch->model->game->outcome(batch, lane, &outcome);
        turns->scores[n] = outcome.score;
        turns->rewards[n] = batch->reward[lane];
    }
    report_flags(at->terminated, at->count, turns->terminated + at->first);
    report_flags(at->truncated, at->count, turns->truncated + at->first);
    report_flags(at->won, at->count, turns->won + at->first);
}

evo_status evo_vector_env_reset(evo_vector_env *env, const bool *mask, const evo_turns *turns) {
    if (mask) EVO_TRY(check_begun(env));
    env->begun = false;
    for (env_batch *at = env->batches; at < env->batches + env->batch_count; at++) {
        unsigned lanes = 0;
        for (int lane = 0; lane < at->count; lane++)
            lanes |= (unsigned)(!mask || mask[at->first + lane]) << lane;
        at->batch.status = EVO_OK;
        EVO_TRY(reset_and_observe(env, at, lanes));
        report(at, turns);
    }
    env->begun = true;
    return EVO_OK;
}

static evo_status admit_actions(evo_vector_env *env, const float *actions) {
    int size = evo_spec_action_size(&env->model.spec);
    for (env_batch *at = env->batches; at < env->batches + env->batch_count; at++)
        for (int lane = 0; lane < at->count; lane++, actions += size) {
            bool over =
                (at->terminated | at->truncated) >> lane & 1; /* so its action is not played */
            evo_status status =
                evo_admit_action(&env->model, over ? NULL : at->batch.observation + lane, actions,
                                 at->batch.action + lane, env->model.lanes);
            if (status != EVO_OK)
                return evo_fail(status, "environment %d: %s", at->first + lane, evo_last_error());
        }
    return EVO_OK;
}

static void note_endings(const evo_vector_env *env, env_batch *at, unsigned ended) {
    EVO_EACH_LANE (lane, ended & at->batch.live) {
        evo_outcome outcome = {0};
        env->model.game->outcome(&at->batch, (int)lane, &outcome);
        *(outcome.flags & EVO_TRUNCATED ? &at->truncated : &at->terminated) |= 1U << lane;
        if (outcome.flags & EVO_WON) at->won |= 1U << lane;
    }
    if (!env->max_steps) return;
    EVO_EACH_LANE (lane, at->batch.live)
        if (env->tick - at->began[lane] >= (uint64_t)env->max_steps) at->truncated |= 1U << lane;
}

/* Steps one batch or two. The game may step lanes that are not live, so those are reset after. */
static evo_status step_batches(evo_vector_env *env, env_batch *at, int count,
                               const evo_turns *turns) {
    const evo_game *game = env->model.game;
    unsigned ended[2] = {0};
    for (int i = 0; i < count; i++)
        at[i].batch.live = all_lanes(&at[i]) & ~(at[i].terminated | at[i].truncated);
    if (count == 2 && game->step_many)
        game->step_many((evo_batch *[]){&at[0].batch, &at[1].batch}, 2, ended);
    else
        for (int i = 0; i < count; i++) ended[i] = game->step(&at[i].batch);
    for (int i = 0; i < count; i++) {
        EVO_TRY(at[i].batch.status);
        note_endings(env, &at[i], ended[i]);
        EVO_TRY(reset_and_observe(env, &at[i], all_lanes(&at[i]) & ~at[i].batch.live));
        report(&at[i], turns);
    }
    return EVO_OK;
}

evo_status evo_vector_env_step(evo_vector_env *env, const float *actions, const evo_turns *turns) {
    EVO_TRY(check_begun(env));
    EVO_TRY(admit_actions(env, actions));
    env->begun = false;
    env->tick++;
    for (int i = 0; i < env->batch_count; i += 2)
        EVO_TRY(step_batches(env, &env->batches[i], EVO_MIN(2, env->batch_count - i), turns));
    env->begun = true;
    return EVO_OK;
}

evo_status evo_vector_env_draw(const evo_vector_env *env, int n, evo_scene *scene) {
    EVO_TRY(check_index(env, n));
    EVO_TRY(check_begun(env));
    return evo_draw_lane(&env->batches[n / env->model.lanes].batch, n % env->model.lanes, scene);
}
