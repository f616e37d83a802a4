/* The vector env against single envs, on each instruction set. */
#include "api/seed_stream.h"
#include "check.h"
#include "common/isa.h"
#include "common/random.h"

#include <evocade/env.h>

enum { COUNT = 19, MOST_INPUTS = 256, LIMIT = 40 };

static float observations[COUNT * MOST_INPUTS];
static double rewards[COUNT], scores[COUNT];
static bool terminated[COUNT], truncated[COUNT], won[COUNT];
static const evo_turns TURNS = {observations, rewards, scores, terminated, truncated, won};

typedef struct single {
    evo_seed_stream seeds;
    evo_env *env;
    int steps;
    bool over;
} single;

/* Plays what environment `n` just did, and compares. */
static void follow(single *one, int n, float action) {
    evo_turn turn;
    if (one->over)
        assert_ok(evo_env_reset(one->env, evo_next_seed(&one->seeds), &turn));
    else
        assert_ok(evo_env_step(one->env, &action, &turn));
    one->steps = one->over ? 0 : one->steps + 1;
    turn.truncated |= one->steps == LIMIT;
    one->over = turn.terminated || turn.truncated;

    int inputs = evo_env_layout(one->env)->inputs;
    bool same = rewards[n] == turn.reward && scores[n] == evo_env_score(one->env, NULL) &&
                terminated[n] == turn.terminated && truncated[n] == turn.truncated &&
                won[n] == turn.won;
    for (int i = 0; i < inputs; i++) same &= observations[n * inputs + i] == turn.observation[i];
    cr_assert(same, "environment %d differs at step %d", n, one->steps);
}

static void play_beside_singles(const char *game) {
    evo_vector_env *env = NULL;
    single singles[COUNT];
    assert_ok(evo_vector_env_open(game, COUNT, LIMIT, &env));
    const evo_layout *layout = evo_vector_env_layout(env);
    cr_assert(layout->inputs <= MOST_INPUTS && (layout->actions || layout->controls == 1));
    for (int n = 0; n < COUNT; n++) {
        singles[n] = (single){.seeds = {n, 7}, .over = true};
        assert_ok(evo_env_open(game, NULL, &singles[n].env));
        assert_ok(evo_vector_env_seed(env, n, (uint64_t[]){0, n, 0, 7}));
    }
    float actions[COUNT] = {0};
    assert_ok(evo_vector_env_reset(env, NULL, &TURNS));
    for (int step = 0; step < 5 * LIMIT; step++) {
        for (int n = 0; n < COUNT; n++) {
            follow(&singles[n], n, actions[n]);
            actions[n] = (float)(evo_subkey(step, n) % (layout->actions ? layout->actions : 3));
        }
        assert_ok(evo_vector_env_step(env, actions, &TURNS));
    }
    for (int n = 0; n < COUNT; n++) evo_env_close(singles[n].env);
    evo_vector_env_close(env);
}

Test(vector_env, plays_as_single_envs_do) {
    for (int isa = 0; evo_isa_available(isa); isa++) {
        assert_ok(evo_isa_force(evo_isa_available(isa)->name));
        for (int game = 0; evo_env_name(game); game++) play_beside_singles(evo_env_name(game));
    }
}

Test(vector_env, refuses_what_is_out_of_range) {
    static evo_scene scene;
    evo_vector_env *env = NULL;
    assert_refused(evo_vector_env_open("snake", 0, 0, &env), "from 1 to 1048576");
    assert_refused(evo_vector_env_open("snake", EVO_MAX_ENVS + 1, 0, &env), "from 1 to 1048576");
    assert_refused(evo_vector_env_open("snake", 1, -1, &env), "max_steps is -1");
    assert_refused(evo_vector_env_open(NULL, 1, 0, &env), "name of a game");
    cr_assert_null(env);
    assert_ok(evo_vector_env_open("snake", 2, 0, &env));
    assert_ok(evo_vector_env_reset(env, NULL, &TURNS));
    assert_refused(evo_vector_env_seed(env, 2, (uint64_t[4]){0}), "no environment 2");
    assert_refused(evo_vector_env_draw(env, -1, &scene), "no environment -1");
    evo_vector_env_close(env);
}
