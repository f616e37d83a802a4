#include "worker/planner/planner.h"
#include "check.h"
#include "worker/planner/plans.h"

#include <math.h>

/* A game in lane 0, and a planner for it. */
typedef struct fixture {
    evo_model model;
    evo_batch batch;
    evo_planner_settings settings;
    evo_planner *planner;
} fixture;

static void fixture_free(fixture *f) {
    evo_planner_destroy(f->planner);
    evo_batch_free(&f->batch);
    evo_model_free(&f->model);
}

static evo_status set_up(fixture *f, const char *game, const char *method) {
    EVO_AUTO(evo_json) game_json = NULL;
    EVO_AUTO(evo_json) method_json = NULL;
    EVO_TRY(evo_json_parse(evo_span_of_text(game), &game_json));
    EVO_TRY(evo_json_parse(evo_span_of_text(method), &method_json));
    EVO_TRY(evo_model_from_json(&f->model, game_json));
    EVO_TRY(evo_batch_init(&f->batch, &f->model));
    evo_settings_default(EVO_PLANNER_SETTINGS, &f->settings);
    EVO_TRY(evo_settings_read(EVO_PLANNER_SETTINGS, method_json, "method", NULL, &f->settings));
    return evo_planner_create(&f->model, &f->settings, &f->planner);
}

static void begin(fixture *f, uint64_t key) {
    f->model.game->reset(&f->batch, 0, &(evo_episode){.key = evo_mix(key)});
    f->batch.live = 1;
    evo_planner_begin(f->planner, key);
}

/* With `blind`, the planner sees a copy of the game whose future is another. */
static evo_outcome play(fixture *f, uint64_t key, int frames, bool blind) {
    const evo_game *game = f->model.game;
    EVO_AUTO(evo_batch) copy = {0};
    assert_ok(evo_batch_init(&copy, &f->model));
    evo_status status = EVO_OK;
    for (begin(f, key); f->batch.live && frames-- && status == EVO_OK;) {
        if (blind) {
            game->copy(&copy, 1, &f->batch, 0);
            game->reseed(&copy, 0, evo_subkey(99, frames));
            status = evo_planner_act(f->planner, &copy, 0);
            f->batch.action[0] = copy.action[0];
        } else {
            status = evo_planner_act(f->planner, &f->batch, 0);
        }
        f->batch.live &= ~game->step(&f->batch);
    }
    assert_ok(status);
    evo_outcome outcome = {0};
    game->outcome(&f->batch, 0, &outcome);
    return outcome;
}

static bool are_same(evo_outcome a, evo_outcome b) {
    return evo_hash(0, &a, sizeof a) == evo_hash(0, &b, sizeof b);
}

Test(planner, plays_alike_whatever_the_games_future_holds) {
    static const char *const GAMES[] = {
        "{\"name\": \"galaga\", \"fire_chance\": 0.3, \"bullet_speed\": 20}",
        "{\"name\": \"asteroids\"}", "{\"name\": \"dino\", \"rules\": \"hard\"}",
        "{\"name\": \"snake\", \"width\": 8, \"height\": 8}"};
    for (size_t i = 0; i < EVO_COUNT(GAMES); i++) {
        EVO_AUTO(fixture) f = {0};
        assert_ok(set_up(&f, GAMES[i], "{\"population\": 16, \"generations\": 2, \"hold\": 2}"));
        evo_outcome seeing = play(&f, 1, 400, false);
        uint64_t frames = evo_planner_frames(f.planner);
        cr_assert(are_same(seeing, play(&f, 1, 400, true)), "%s", GAMES[i]);
        cr_assert_eq(evo_planner_frames(f.planner), 2 * frames, "%s", GAMES[i]);
    }
}

Test(planner, every_search_gives_the_same_bits_on_every_instruction_set) {
    static const char *const GAMES[] = {"{\"name\": \"galaga\", \"shield\": true}",
                                        "{\"name\": \"galaga\"}", "{\"name\": \"double-pole\"}"};
    static const char *const METHODS[] = {
        "{\"population\": 21, \"hold\": 7}",
        "{\"population\": 5, \"hold\": 7, \"parents\": 2, \"restarts\": true, \"patience\": 1}",
        "{\"population\": 21, \"hold\": 7, \"search\": \"cmaes\"}",
        "{\"population\": 21, \"hold\": 7, \"search\": \"random\", \"generations\": 3}",
        "{\"population\": 21, \"hold\": 7, \"search\": \"nsga2\"}"};
    for (size_t game = 0; game < EVO_COUNT(GAMES); game++)
        for (size_t method = 0; method < EVO_COUNT(METHODS) - (game == 2); method++) {
            evo_outcome first = {0};
            for (int n = 0; evo_isa_available(n); n++) {
                assert_ok(evo_isa_force(evo_isa_available(n)->name));
                EVO_AUTO(fixture) f = {0};
                assert_ok(set_up(&f, GAMES[game], METHODS[method]));
                evo_outcome outcome = play(&f, 2, 150, false);
                if (n == 0) first = outcome;
                cr_assert(are_same(first, outcome), "%s %s", GAMES[game], METHODS[method]);
            }
        }
}

Test(planner, nsga2_plays_the_favoured_end_of_its_front) {
    EVO_AUTO(fixture) greedy = {0};
    EVO_AUTO(fixture) smooth = {0};
    const char *game = "{\"name\": \"galaga\", \"max_steps\": 800}";
    assert_ok(set_up(&greedy, game, "{\"search\": \"nsga2\", \"hold\": 3}"));
    assert_ok(set_up(&smooth, game, "{\"search\": \"nsga2\", \"hold\": 3, \"favour\": 3}"));
    evo_outcome a = play(&greedy, 3, 800, false), b = play(&smooth, 3, 800, false);
    cr_assert(a.flags & b.flags & EVO_WON);
    cr_assert_gt(a.score, b.score);
    cr_assert_lt(1 - b.objectives[2], (1 - a.objectives[2]) / 2);
}

Test(planner, a_lazy_dino_waits_to_jump_until_it_can_see_the_landing) {
    EVO_AUTO(fixture) f = {0};
    assert_ok(set_up(&f, "{\"name\": \"dino\"}", "{}"));
    cr_assert_geq(play(&f, 4, 800, false).score, 800);
}

/* With one move to a plan, an action's worth is that of playing it. */
Test(planner, regrets_are_the_differences_between_the_actions_rewards) {
    EVO_AUTO(fixture) f = {0};
    assert_ok(set_up(&f, "{\"name\": \"galaga\", \"fire_chance\": 0}",
                     "{\"horizon\": 4, \"hold\": 4, \"prospects\": 0, \"population\": 4}"));
    begin(&f, 5);
    evo_plan plan;
    float regrets[6];
    assert_ok(evo_planner_rate(f.planner, &f.batch, 0, &plan, regrets));
    cr_assert_float_eq(plan.value, 4, 1e-5);
    for (int action = 0; action < 6; action++)
        cr_assert_float_eq(regrets[action], action % 3 == 2 ? 0 : 0.01 * (5 + 10 + 15 + 20), 1e-5);
}

static const evo_game *galaga;

static unsigned step_with_nan_for_staying(evo_batch *batch) {
    unsigned ended = galaga->step(batch);
    EVO_EACH_LANE (lane, batch->live)
        if (batch->action[lane] == 2) batch->reward[lane] = NAN;
    return ended;
}

Test(planner, a_reward_that_is_not_finite_ranks_last) {
    EVO_AUTO(fixture) f = {0};
    assert_ok(set_up(&f, "{\"name\": \"galaga\"}", "{\"horizon\": 1, \"generations\": 1}"));
    static evo_game faulty;
    faulty = *(galaga = f.model.game);
    faulty.step = step_with_nan_for_staying;
    f.model.game = &faulty;
    begin(&f, 7);
    evo_plan plan;
    assert_ok(evo_planner_search(f.planner, &f.batch, 0, &plan));
    cr_assert(isfinite(plan.value));
    cr_assert_neq(plan.actions[0], 2);
}

Test(planner, refuses_what_cannot_work) {
    static const char *const CASES[][2] = {
        {"{\"hold\": 31}", "longer than its horizon"},
        {"{\"parents\": 32}", "no room for children"},
        {"{\"search\": \"nsga2\"}", "several objectives"},
        {"{\"favour\": 1}", "must be nsga2"},
        {"{\"population\": 10000, \"horizon\": 10000}", "lower its population"},
    };
    for (size_t i = 0; i < EVO_COUNT(CASES); i++) {
        EVO_AUTO(fixture) f = {0};
        assert_refused(set_up(&f, "{\"name\": \"dino\"}", CASES[i][0]), CASES[i][1]);
        f.model.spec.can_copy = false;
        assert_refused(evo_planner_check(&f.settings, &f.model.spec), "cannot be copied");
    }
}

/* Signals can only give valid actions, so the trip through them checks the mutation too. */
static void mutate_and_signal(const evo_game_spec *spec) {
    enum { MOST_MOVES = 9 };
    evo_random random = evo_stream(6, EVO_ACTING, 0, 0);
    for (int moves = 1; moves <= MOST_MOVES; moves++) {
        evo_plan_form form = {spec, moves, evo_spec_action_size(spec), 0.5};
        EVO_AUTO_FREE double *plan = NULL;
        double signals[MOST_MOVES * 5], back[MOST_MOVES * 2];
        assert_ok(EVO_NEW(plan, evo_plan_size(&form)));
        evo_plan_draw(&form, plan, &random);
        for (int repeat = 0; repeat < 300; repeat++) {
            evo_plan_mutate(&form, plan, &random);
            evo_plan_to_signals(&form, plan, signals);
            evo_plan_from_signals(&form, signals, back);
            for (size_t i = 0; i < evo_plan_size(&form); i++)
                if (fabs(back[i] - plan[i]) > 1e-12) cr_assert_fail("%g, %g", plan[i], back[i]);
        }
    }
}

Test(planner, plans_stay_valid_under_mutation_and_survive_a_trip_through_signals) {
    mutate_and_signal(&(evo_game_spec){.actions = 1});
    mutate_and_signal(&(evo_game_spec){.actions = 5});
    mutate_and_signal(
        &(evo_game_spec){.actions = 6, .controls = 2, .control = {{.levels = 3}, {.levels = 2}}});
    mutate_and_signal(&(evo_game_spec){
        .controls = 2, .control = {{.low = -10, .high = 10}, {.low = 2, .high = 3}}});
}
