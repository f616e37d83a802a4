/* The scores that make results comparable with those published elsewhere. */
#include "fixture.h"

enum { IDLE, RANDOM };

/* The mean score is `published`, give or take its rounding and four standard errors. */
static void expect_mean(const char *game, const char *settings, int policy, int episodes,
                        double published) {
    EVO_AUTO(fixture) f = {0};
    assert_ok(fixture_open(&f, game, settings));
    const evo_game_spec *spec = &f.model.spec;
    evo_random random = {1};
    double sum = 0, squares = 0;
    for (int started = 0; started < episodes || f.batch.live;) {
        for (int lane = 0; lane < f.model.lanes; lane++) {
            if (started < episodes && !(f.batch.live >> lane & 1))
                start_episode(&f, lane, (evo_episode){.key = evo_subkey(1, started++)});
            f.batch.action[lane] =
                policy == IDLE ? spec->idle_action : (int)evo_below(&random, spec->actions);
        }
        EVO_EACH_LANE (lane, step_lanes(&f)) {
            double score = outcome_of(&f, lane).score;
            sum += score;
            squares += score * score;
        }
    }
    double mean = sum / episodes, error = sqrt((squares / episodes - mean * mean) / episodes);
    cr_expect_float_eq(mean, published, 0.5 + 4 * error, "%s {%s}: %g +- %g", game, settings, mean,
                       error);
}

Test(games, baselines_score_as_published) {
    expect_mean("asteroids", "", IDLE, 4000, 358);
    expect_mean("asteroids", "'rules': 'classic'", IDLE, 4000, 302);
    expect_mean("dino", "", IDLE, 20000, 232);
    expect_mean("galaga", "", IDLE, 2000, 134); /* the 135th frame is the fatal one */
    expect_mean("cartpole", "", RANDOM, 20000, 22.2);
}

Test(games, running_out_of_time_is_not_a_death) {
    const char *const GAMES[] = {"asteroids", "cartpole", "dino", "galaga", "snake"};
    for (size_t i = 0; i < EVO_COUNT(GAMES); i++) {
        EVO_AUTO(fixture) f = {0};
        assert_ok(fixture_open(&f, GAMES[i], "'max_steps': 5"));
        start_episode(&f, 0, (evo_episode){.key = 1});
        for (int step = 1; step <= 5; step++) {
            cr_assert_eq(outcome_of(&f, 0).flags, 0, "%s", GAMES[i]);
            cr_assert_eq(play(&f, f.model.spec.idle_action), step == 5, "%s", GAMES[i]);
        }
        cr_assert(outcome_of(&f, 0).flags & EVO_TRUNCATED, "%s", GAMES[i]);
    }
}
