/* An env is a stepper that the caller plays. */
#include "api/common.h"
#include "api/env_rules.h"
#include "worker/planner/planner.h"
#include "worker/rollout/stepper.h"
#include "worker/user_games/loader.h"

struct evo_env {
    evo_model model;
    evo_description shown;
    evo_stepper stepper;
    float *observation;
    evo_planner *planner;
    uint64_t key;
    bool begun; /* it has had a reset */
};

const char *evo_env_name(int n) {
    for (int i = 0; evo_game_at(i); i++)
        if (!evo_game_at(i)->from_user && n-- == 0) return evo_game_at(i)->name;
    return NULL;
}

static evo_status open_game(evo_env *env, const char *game, const evo_plugin *table) {
    EVO_TRY(evo_open_named_game(game, table, false, &env->model));
    evo_description_of_spec(&env->shown, &env->model.spec);
    EVO_TRY(EVO_NEW(env->observation, env->model.spec.inputs));
    return evo_batch_init(&env->stepper.batch, &env->model);
}

evo_status evo_env_open(const char *game, const evo_plugin *table, evo_env **env) {
    EVO_IN_C_LOCALE;
    EVO_TRY(EVO_NEW(*env, 1));
    evo_status status = open_game(*env, game, table);
    if (status == EVO_OK) return EVO_OK;
    evo_env_close(*env);
    *env = NULL;
    return status;
}

void evo_env_close(evo_env *env) {
    if (!env) return;
    evo_planner_destroy(env->planner);
    evo_stepper_free(&env->stepper);
    evo_model_free(&env->model);
    free(env->observation);
    free(env);
}

const evo_layout *evo_env_layout(const evo_env *env) { return &env->shown.layout; }

const int *evo_env_options(const evo_env *env) { return env->shown.options; }

bool evo_env_is_masked(const evo_env *env) { return env->shown.masked; }

int evo_env_frames_per_second(const evo_env *env) { return env->model.game->frames_per_second; }

static evo_outcome outcome_of(const evo_env *env) {
    return env->begun ? evo_stepper_outcome(&env->stepper) : (evo_outcome){0};
}

/* `status` is that of the reset or the step. */
static evo_status report(evo_env *env, evo_status status, evo_turn *turn) {
    evo_stepper *stepper = &env->stepper;
    bool reset_may_have_broken = env->model.game->from_user && !stepper->steps;
    bool may_have_flags = status == EVO_OK && (stepper->over || reset_may_have_broken);
    uint32_t flags = may_have_flags ? outcome_of(env).flags : 0;
    if (flags & EVO_BROKEN) status = EVO_FAILED; /* the game has set the message */
    for (int i = 0; i < env->model.spec.inputs; i++)
        env->observation[i] = stepper->batch.observation[i * env->model.lanes];
    *turn = (evo_turn){
        .observation = env->observation,
        .reward = stepper->steps ? *stepper->batch.reward : 0,
        .terminated = stepper->over && !(flags & EVO_TRUNCATED),
        .truncated = flags & EVO_TRUNCATED,
        .won = flags & EVO_WON,
        .error = status == EVO_OK ? NULL : evo_last_error(),
    };
    stepper->over |= status != EVO_OK;
    return status;
}

evo_status evo_env_reset(evo_env *env, uint64_t seed, evo_turn *turn) {
    evo_episode episode = evo_episode_of_seed(&env->model, seed);
    env->key = episode.key;
    env->begun = true;
    if (env->planner) evo_planner_begin(env->planner, env->key);
    return report(env, evo_stepper_start(&env->stepper, &env->model, (evo_span){0}, episode), turn);
}

static evo_status refuse_outside_episode(const evo_env *env) {
    if (env->begun && !env->stepper.over) return EVO_OK;
    return evo_fail(EVO_BAD_INPUT, "no episode is under way; reset first");
}

evo_status evo_env_step(evo_env *env, const float *action, evo_turn *turn) {
    float admitted[EVO_MAX_CONTROLS];
    EVO_TRY(refuse_outside_episode(env));
    EVO_TRY(evo_admit_action(&env->model, env->stepper.batch.observation, action, admitted, 1));
    return report(env, evo_stepper_step(&env->stepper, admitted), turn);
}

double evo_env_score(const evo_env *env, float *objectives) {
    evo_outcome outcome = outcome_of(env);
    if (objectives)
        memcpy(objectives, outcome.objectives, env->model.spec.objectives * sizeof *objectives);
    return outcome.score;
}

evo_status evo_env_draw(const evo_env *env, evo_scene *scene) {
    return env->begun ? evo_stepper_draw(&env->stepper, scene) : refuse_outside_episode(env);
}

evo_status evo_env_set_planner(evo_env *env, const char *settings) {
    EVO_IN_C_LOCALE;
    EVO_AUTO(evo_json) section = NULL;
    EVO_AUTO(evo_planner_pointer) planner = NULL;
    evo_planner_settings values = {0};
    evo_settings_default(EVO_PLANNER_SETTINGS, &values);
    if (settings) EVO_TRY(evo_json_parse(evo_span_of_text(settings), &section));
    EVO_TRY(evo_settings_read(EVO_PLANNER_SETTINGS, section, "method",
                              (const char *[]){"name", NULL}, &values));
    EVO_TRY(evo_planner_create(&env->model, &values, &planner));
    evo_planner_begin(planner, env->key);
    evo_planner_destroy(env->planner);
    env->planner = planner;
    planner = NULL;
    return EVO_OK;
}

evo_status evo_env_plan(evo_env *env, float *action) {
    EVO_TRY(refuse_outside_episode(env));
    if (!env->planner) EVO_TRY(evo_env_set_planner(env, NULL));
    EVO_TRY(evo_planner_act(env->planner, &env->stepper.batch, 0));
    for (int i = 0; i < evo_spec_action_size(&env->model.spec); i++)
        action[i] = env->stepper.batch.action[i * env->model.lanes];
    return EVO_OK;
}

void *evo_env_state(evo_env *env) {
    return evo_is_plugin(&env->model) && !evo_plugin_build(&env->model).size &&
                   evo_user_game_has_own_states(&env->model)
               ? evo_user_game_state(&env->stepper.batch, 0)
               : NULL;
}
