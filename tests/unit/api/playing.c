/* Agents and envs, against the rollouts that training plays. */
#include "check.h"
#include "common/json.h"
#include "master/agents/source.h"
#include "master/evaluator/score.h"
#include "play.h"
#include "store/scratch.h"

#include <evocade/evocade.h>

#include <math.h>
#include <stdio.h>

/* The episode that evo_env_reset plays for this seed. */
static evo_episodes episode_of_seed(uint64_t seed) {
    return (evo_episodes){.stream = seed, .purpose = EVO_TEST, .count = 1};
}

static evo_outcome play(evo_env *env, evo_agent *agent, uint64_t seed) {
    evo_turn turn;
    evo_outcome outcome = {0};
    assert_ok(evo_agent_reset(agent));
    assert_ok(evo_env_reset(env, seed, &turn));
    for (; !turn.terminated && !turn.truncated; outcome.steps++) {
        float action[EVO_MAX_CONTROLS];
        evo_agent_act(agent, turn.observation, action);
        assert_ok(evo_env_step(env, action, &turn));
        outcome.reward += turn.reward;
    }
    outcome.score = evo_env_score(env, NULL);
    outcome.flags = (turn.truncated ? EVO_TRUNCATED : 0) | (turn.won ? EVO_WON : 0);
    return outcome;
}

/* The same agent, from a file whose game this build has never heard of. */
static evo_agent *without_its_game(const evo_agent *agent) {
    char *text;
    evo_agent *copy;
    EVO_AUTO(evo_json) json = NULL;
    EVO_AUTO(evo_bytes) changed = {0};
    assert_ok(evo_agent_to_json(agent, &text));
    assert_ok(evo_json_parse(evo_span_of_text(text), &json));
    assert_ok(evo_apply_overrides(json, (const char *[]){"game.name=unheard-of", NULL}));
    assert_ok(evo_json_print(json, false, &changed));
    assert_ok(evo_agent_from_json(changed.data, &copy));
    evo_free(text);
    return copy;
}

static void compare_with_rollouts(const char *game, const char *method) {
    char config[512], out[64];
    snprintf(out, sizeof out, "%s-%zu", game, strlen(method));
    snprintf(config, sizeof config,
             "{\"game\": {\"name\": \"%s\"}, \"method\": {%s, \"population\": 20}, "
             "\"stop\": {\"generations\": 3}, \"checkpoint\": {\"every\": 0}, \"evaluation\": "
             "{\"episodes\": 1, \"validation_episodes\": 1, \"test_episodes\": 1}}",
             game, method);
    assert_ok(evo_train_json(config, &(evo_train_options){.out = out}, NULL));
    EVO_AUTO(evo_source) source = {0};
    assert_ok(evo_source_open(&source, &(evo_source_query){.path = out}));
    evo_env *env;
    evo_agent *agents[2];
    assert_ok(evo_env_open(game, NULL, &env));
    assert_ok(evo_agent_load(out, &agents[0]));
    agents[1] = without_its_game(agents[0]);
    for (uint64_t seed = 0; seed < 4; seed++) {
        evo_outcome expected, found = play(env, agents[seed % 2], seed);
        evo_running_job task = {.agent = evo_bytes_span(&source.agent),
                                .episodes = episode_of_seed(seed),
                                .outcomes = &expected};
        assert_ok(play_job(&source.config.model, &task));
        cr_assert(found.score == expected.score && found.reward == expected.reward &&
                      found.steps == expected.steps && found.flags == expected.flags,
                  "%s", out);
    }
    evo_agent_close(agents[0]);
    evo_agent_close(agents[1]);
    evo_env_close(env);
}

Test(playing, an_agent_in_an_env_plays_as_in_training_even_without_its_game, .init = enter_scratch,
     .fini = leave_scratch) {
    cr_assert_not_null(evo_env_name(0));
    for (int n = 0; evo_env_name(n); n++) {
        compare_with_rollouts(evo_env_name(n), "\"name\": \"neat\", \"recurrent\": true");
        compare_with_rollouts(evo_env_name(n), "\"name\": \"ga\"");
    }
}

Test(playing, an_env_refuses_misuse) {
    static evo_scene scene;
    evo_env *env;
    evo_turn turn;
    assert_refused(evo_env_open("cartpol", NULL, &env), "did you mean");
    assert_ok(evo_env_open("{\"name\": \"cartpole\", \"max_steps\": 1}", NULL, &env));
    assert_refused(evo_env_step(env, &(float){0}, &turn), "reset first");
    assert_refused(evo_env_draw(env, &scene), "reset first");
    assert_ok(evo_env_reset(env, 1, &turn));
    assert_refused(evo_env_step(env, &(float){2}, &turn), "from 0 to 1");
    assert_refused(evo_env_step(env, &(float){NAN}, &turn), "from 0 to 1");
    assert_refused(evo_env_set_planner(env, "{\"horizn\": 3}"), "did you mean");
    assert_ok(evo_env_step(env, &(float){1}, &turn));
    cr_assert(turn.truncated && !turn.terminated);
    assert_refused(evo_env_plan(env, &(float){0}), "reset first");
    assert_ok(evo_env_draw(env, &scene));
    cr_assert_gt(scene.count, 0);
    evo_env_close(env);
}

/* A table: a walker on a plane, which is paid for nearness to the origin. */

static void walk_reset(const evo_setup *setup, void *state, uint64_t seed, evo_turn *turn) {
    (void)setup, (void)seed, (void)turn;
    memset(state, 0, 2 * sizeof(float));
}

static void walk_step(const evo_setup *setup, void *state, const float *action, evo_turn *turn) {
    (void)setup;
    float *at = state;
    for (int i = 0; i < 2; i++) turn->reward -= fabsf(turn->observation[i] = at[i] += action[i]);
}

static const evo_plugin WALK = {.abi = EVO_PLUGIN_ABI,
                                .name = "walk",
                                .layout = {.inputs = 2, .controls = 2},
                                .state_size = 2 * sizeof(float),
                                .reset = walk_reset,
                                .step = walk_step,
                                .copyable = true};

Test(playing, the_planner_steers_a_table_from_a_position_that_the_program_sets) {
    evo_env *env;
    evo_turn turn;
    float action[2];
    assert_ok(evo_env_open(NULL, &WALK, &env));
    assert_ok(evo_env_set_planner(env, "{\"horizon\": 4, \"hold\": 1}"));
    assert_ok(evo_env_reset(env, 0, &turn));
    memcpy(evo_env_state(env), (float[]){20, -20}, sizeof action);
    for (int n = 0; n < 40; n++) {
        assert_ok(evo_env_plan(env, action));
        assert_ok(evo_env_step(env, action, &turn));
        cr_assert(n > 0 || turn.reward <= -38);
    }
    cr_assert_gt(turn.reward, -2);
    evo_env_close(env);

    evo_plugin opaque = WALK;
    opaque.copyable = false;
    assert_ok(evo_env_open(NULL, &opaque, &env));
    cr_assert_eq(evo_env_set_planner(env, NULL), EVO_BAD_INPUT);
    evo_env_close(env);
}

static int hoarded, released;

static void hoard(const evo_setup *setup, void *state, uint64_t seed, evo_turn *turn) {
    (void)setup, (void)seed, (void)turn;
    if (*(void **)state) return;
    *(void **)state = malloc(1);
    hoarded++;
}

static void stand(const evo_setup *setup, void *state, const float *action, evo_turn *turn) {
    (void)setup, (void)state, (void)action, (void)turn;
}

static void release(const evo_setup *setup, void *state) {
    (void)setup;
    cr_assert_not_null(*(void **)state);
    free(*(void **)state);
    released++;
}

Test(playing, states_are_released_and_an_endless_game_is_truncated, .init = enter_scratch,
     .fini = leave_scratch) {
    const evo_plugin table = {.abi = EVO_PLUGIN_ABI,
                              .name = "hoard",
                              .layout = {.inputs = 1, .actions = 2},
                              .state_size = sizeof(void *),
                              .reset = hoard,
                              .step = stand,
                              .release = release};
    char *summary;
    assert_ok(evo_train_json("{\"game\": {\"max_steps\": 3}, \"method\": {\"name\": \"ga\", "
                             "\"population\": 10}, \"stop\": {\"generations\": 1}}",
                             &(evo_train_options){.game = &table, .out = "run"}, &summary));
    cr_assert(strstr(summary, "\"steps\": 480,"), "%s", summary);
    cr_assert(released == hoarded && hoarded >= 2 * evo_isa_current()->lanes);
    evo_free(summary);
}
