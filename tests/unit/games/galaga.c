#include "fixture.h"
#include "galaga_reference.h"

static void start(fixture *f, int lane, uint64_t key) {
    start_episode(f, lane, (evo_episode){.key = key});
}

static const reference_galaga USUAL = {3000, 8, 0, 60, 4, 0.06, 0.04, 0.3, 0.5, .x = 400};

static void expect_same_outcome(const fixture *f, int lane, const reference_galaga *game) {
    evo_outcome outcome = outcome_of(f, lane);
    cr_assert_eq(outcome.score, game->score);
    cr_assert_eq(outcome.objectives[0], game->frames);
    cr_assert_eq(outcome.objectives[1], game->kills);
    cr_assert_float_eq(outcome.objectives[2], 1 - 1.0 * game->turns / (game->frames + game->dead),
                       1e-6);
    cr_assert_eq(outcome.flags, game->dead ? 0 : EVO_WON | EVO_TRUNCATED);
}

static double tent(double x, double low, double peak, double high) {
    return fmax(0, fmin((x - low) / (peak - low), (high - x) / (high - peak)));
}

static double target_offset(const reference_galaga *game) {
    reference_galaga later = *game;
    later.frames += 68 - 1; /* a shot's flight to the middle row */
    double nearest = INFINITY;
    for (int column = 0; column < 8; column++) {
        const int *points = &game->hit_points[column];
        double offset = reference_enemy(&later, column).x - game->x;
        if (points[0] + points[8] + points[16] && fabs(offset) < fabs(nearest)) nearest = offset;
    }
    return nearest;
}

static void expect_same_inputs(fixture *f, const reference_galaga *game) {
    static const double HEIGHTS[] = {-24, 0, 20, 46, 82, 130, 190}, WIDTHS[] = {10, 11, 14, 19, 26};
    double inputs[75] = {(game->x - 400) / 400, fmax(-1, fmin(target_offset(game) / 100, 1))};
    bool wide = f->model.spec.inputs > 10;
    for (const reference_body *b = game->bullets; b < game->bullets + game->bullet_count; b++) {
        double height = 550 - b->y, offset = b->x + b->vx / b->vy * height - game->x;
        if (fabs(height + 15) < 0.01) return; /* rounding decides whether it still threatens */
        for (int strip = 0; strip < 6 && height > -15; strip++) {
            double urgency = fmin(1 - height / 160, 1), miss = offset - (20 * strip - 50);
            inputs[2 + strip] = fmax(inputs[2 + strip], urgency * tent(miss, -25, 0, 25));
        }
        for (int band = 0; wide && band < 5; band++)
            for (int cell = -6; cell <= 6; cell++)
                inputs[8 + 13 * band + 6 + cell] +=
                    tent(height, HEIGHTS[band], HEIGHTS[band + 1], HEIGHTS[band + 2]) *
                    tent(offset / WIDTHS[band], cell - 1, cell, cell + 1);
    }
    int count = wide ? 73 : 8;
    if (game->full_charges) {
        inputs[count++] = fmax(0, game->safe_until - game->frames + 1.0) / game->shield_frames;
        if (game->safe_until == 0) inputs[count - 1] = 0;
        inputs[count++] = 1.0 * game->charges / game->full_charges;
    }
    require_inputs(f, inputs, count, 0.01);
}

/* Plays episodes on both, with actions that are held for a while and a shield, if there is one,
 * that is raised `shield_chance` of the time it is down. Returns the highest wave. */
static int compare(const char *settings, reference_galaga rules, int episodes,
                   double shield_chance) {
    EVO_AUTO(fixture) f = {0};
    assert_ok(fixture_open(&f, "galaga", settings));
    int highest_wave = 0;
    for (int episode = 0; episode < episodes; episode++) {
        int lane = episode % f.model.lanes, held = 2;
        evo_random random = evo_stream(1, EVO_ACTING, 0, episode);
        uint64_t key = evo_bits(&random);
        reference_galaga game = rules;
        game.random = evo_random32_of(key);
        game.full_charges = rules.charges;
        reference_form_up(&game);
        start(&f, lane, key);
        while (f.batch.live) {
            if (evo_chance(&random, 0.1)) held = (int)evo_below(&random, 6);
            bool exposed = game.frames + 1 >= game.safe_until;
            int action = exposed && evo_chance(&random, shield_chance) ? 6 : held;
            f.batch.action[lane] = (float)action;
            if (lane == 0 && game.frames % 7 == 0) expect_same_inputs(&f, &game);
            step_lanes(&f);
            double reward = reference_frame(&game, action);
            if (fabs(f.batch.reward[lane] - reward) > 0.002 * (1 + reward * reward) ||
                !f.batch.live != (game.dead || game.frames == game.max_steps))
                cr_assert_fail("episode %d, frame %d: %g for %g", episode, game.frames,
                               f.batch.reward[lane], reward);
        }
        expect_same_outcome(&f, lane, &game);
        highest_wave = EVO_MAX(highest_wave, game.wave);
    }
    return highest_wave;
}

Test(galaga, follows_the_reference_on_every_instruction_set) {
    for (int n = 0; evo_isa_available(n); n++) {
        assert_ok(evo_isa_force(evo_isa_available(n)->name));
        compare("", USUAL, 100, 0);
        compare("'observation': 'wide'", USUAL, 33, 0);
    }
}

Test(galaga, follows_the_reference_with_a_shield) {
    reference_galaga rules = USUAL;
    rules.charges = 3;
    compare("'shield': true, 'observation': 'wide'", rules, 50, 0.05);
}

Test(galaga, follows_the_reference_through_many_waves_under_other_settings) {
    reference_galaga rules = {6000, 3, 1000, 100, 2.5, 0.25, 0.125, 0.75, 0.25, .x = 400};
    int wave = compare("'max_steps': 6000, 'reload': 3, 'shield': true,"
                       " 'shield_charges': 1000, 'shield_frames': 100, 'bullet_speed': 2.5,"
                       " 'fire_chance': 0.25, 'fire_chance_rise': 0.125,"
                       " 'max_fire_chance': 0.75, 'aimed_share': 0.25",
                       rules, 3, 1);
    cr_assert_geq(wave, 5);
}

Test(galaga, holds_a_slow_bullet_from_every_frame) {
    reference_galaga rules = {1500, 8, 1, 2000, 1, 1, 0.04, 1, 1, .x = 400};
    compare("'max_steps': 1500, 'shield': true, 'shield_charges': 1, 'shield_frames': 2000,"
            " 'bullet_speed': 1, 'fire_chance': 1, 'max_fire_chance': 1, 'aimed_share': 1",
            rules, 1, 1);
}

Test(galaga, an_idle_ship_scores_as_published) {
    enum { EPISODES = 8000 };
    EVO_AUTO(fixture) f = {0};
    assert_ok(fixture_open(&f, "galaga", ""));
    double reward = 0, frames = 0;
    for (int episode = 0; episode < EPISODES; episode++) {
        f.batch.action[0] = (float)f.model.spec.idle_action;
        for (start(&f, 0, evo_subkey(1, episode)); f.batch.live;
             reward += (double)*f.batch.reward / EPISODES)
            step_lanes(&f);
        frames += (outcome_of(&f, 0).score + 1) / EPISODES; /* with the fatal one */
    }
    cr_assert_float_eq(reward, -916, 3, "%g", reward);
    cr_assert_float_eq(frames, 135, 3, "%g", frames);
}

Test(galaga, prospects_foretell_what_the_shots_in_flight_hit) {
    enum { EPISODES = 300 };
    EVO_AUTO(fixture) f = {0};
    assert_ok(fixture_open(&f, "galaga", "'fire_chance': 0, 'fire_chance_rise': 0"));
    double hits = 0, misjudged = 0;
    for (int episode = 0; episode < EPISODES; episode++) {
        evo_random random = evo_stream(2, EVO_ACTING, 0, episode);
        start(&f, 0, 0);
        for (int frame = 0; frame < episode; frame++) {
            f.batch.action[0] = (float)(3 + evo_below(&random, 3));
            step_lanes(&f);
        }
        float foretold[EVO_MAX_LANES] = {0};
        f.model.game->prospects(&f.batch, foretold);
        double earned = 0;
        f.batch.action[0] = (float)f.model.spec.idle_action;
        for (int frame = 0; frame < 90; frame++) {
            step_lanes(&f);
            earned += 10 * roundf(f.batch.reward[0] / 10);
        }
        hits += earned;
        misjudged += fabs(foretold[0] - earned);
    }
    cr_assert_gt(hits, 10 * EPISODES);
    cr_assert_lt(misjudged, 0.08 * hits, "%g of %g", misjudged, hits);
}
