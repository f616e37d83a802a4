#include "check.h"
#include "worker/game.h"

#include "galaga_reference.h"

static void open_galaga(const char *section, evo_model *model, evo_batch *batch) {
    EVO_AUTO(evo_json) json = NULL;
    assert_ok(evo_json_parse(evo_span_of_text(section), &json));
    assert_ok(evo_json_add_text(json, "name", "galaga"));
    assert_ok(evo_model_from_json(model, json));
    assert_ok(evo_batch_init(batch, model));
}

static void start(evo_batch *batch, int lane, uint64_t key) {
    batch->model->game->reset(batch, lane, &(evo_episode){.key = key});
    batch->live |= 1U << lane;
}

static const reference_galaga USUAL = {3000, 8, 0, 60, 4, 0.06, 0.04, 0.3, 0.5, .x = 400};

static void expect_same_outcome(const evo_batch *batch, int lane, const reference_galaga *game) {
    evo_outcome outcome = {0};
    batch->model->game->outcome(batch, lane, &outcome);
    cr_assert_float_eq(outcome.score, game->score, 0.05 + 1e-4 * fabs(game->score));
    cr_assert_eq(outcome.objectives[0], game->frames);
    cr_assert_eq(outcome.objectives[1], game->kills);
    cr_assert_float_eq(outcome.objectives[2], 1 - 1.0 * game->turns / (game->frames + game->dead),
                       1e-6);
    cr_assert_eq(outcome.flags, game->dead ? 0 : EVO_WON | EVO_TRUNCATED);
}

/* Plays episodes on both, with actions that are held for a while and a shield, if there is one,
 * that is raised `shield_chance` of the time it is down. Returns the highest wave. */
static int compare(const char *section, reference_galaga rules, int episodes,
                   double shield_chance) {
    EVO_AUTO(evo_model) model = {0};
    EVO_AUTO(evo_batch) batch = {0};
    open_galaga(section, &model, &batch);
    int highest_wave = 0;
    for (int episode = 0; episode < episodes; episode++) {
        int lane = episode % model.lanes, held = 2;
        evo_random random = evo_stream(1, EVO_ACTING, 0, episode);
        uint64_t key = evo_bits(&random);
        reference_galaga game = rules;
        game.dice = evo_dice_of(key);
        reference_form_up(&game);
        start(&batch, lane, key);
        while (batch.live) {
            if (evo_chance(&random, 0.1)) held = (int)evo_below(&random, 6);
            bool exposed = game.frames + 1 >= game.safe_until;
            int action = exposed && evo_chance(&random, shield_chance) ? 6 : held;
            batch.action[lane] = (float)action;
            batch.live &= ~model.game->step(&batch);
            double reward = reference_frame(&game, action);
            if (fabs(batch.reward[lane] - reward) > 0.002 * (1 + reward * reward) ||
                !batch.live != (game.dead || game.frames == game.max_steps))
                cr_assert_fail("episode %d, frame %d: %g for %g", episode, game.frames,
                               batch.reward[lane], reward);
        }
        expect_same_outcome(&batch, lane, &game);
        highest_wave = EVO_MAX(highest_wave, game.wave);
    }
    return highest_wave;
}

Test(galaga, follows_the_reference_on_every_instruction_set) {
    for (int n = 0; evo_isa_available(n); n++) {
        assert_ok(evo_isa_force(evo_isa_available(n)->name));
        compare("{}", USUAL, 100, 0);
    }
}

Test(galaga, follows_the_reference_with_a_shield) {
    reference_galaga rules = USUAL;
    rules.charges = 3;
    compare("{\"shield\": true}", rules, 50, 0.05);
}

Test(galaga, follows_the_reference_through_many_waves_under_other_settings) {
    reference_galaga rules = {6000, 3, 1000, 100, 2.5, 0.25, 0.125, 0.75, 0.25, .x = 400};
    int wave = compare("{\"max_steps\": 6000, \"reload\": 3, \"shield\": true,"
                       " \"shield_charges\": 1000, \"shield_frames\": 100, \"bullet_speed\": 2.5,"
                       " \"fire_chance\": 0.25, \"fire_chance_rise\": 0.125,"
                       " \"max_fire_chance\": 0.75, \"aimed_share\": 0.25}",
                       rules, 3, 1);
    cr_assert_geq(wave, 5);
}

Test(galaga, holds_a_slow_bullet_from_every_frame) {
    reference_galaga rules = {1500, 8, 1, 2000, 1, 1, 0.04, 1, 1, .x = 400};
    compare(
        "{\"max_steps\": 1500, \"shield\": true, \"shield_charges\": 1, \"shield_frames\": 2000,"
        " \"bullet_speed\": 1, \"fire_chance\": 1, \"max_fire_chance\": 1, \"aimed_share\": 1}",
        rules, 1, 1);
}

Test(galaga, an_idle_ship_scores_as_published) {
    enum { EPISODES = 8000 };
    EVO_AUTO(evo_model) model = {0};
    EVO_AUTO(evo_batch) batch = {0};
    open_galaga("{}", &model, &batch);
    double score = 0, frames = 0;
    for (int episode = 0; episode < EPISODES; episode++) {
        batch.action[0] = (float)model.shape.idle_action;
        for (start(&batch, 0, evo_subkey(1, episode)); batch.live;)
            batch.live &= ~model.game->step(&batch);
        evo_outcome outcome = {0};
        model.game->outcome(&batch, 0, &outcome);
        score += outcome.score / EPISODES;
        frames += (outcome.objectives[0] + 1) / EPISODES; /* with the fatal one */
    }
    cr_assert_float_eq(score, -916, 3, "%g", score);
    cr_assert_float_eq(frames, 135, 3, "%g", frames);
}

Test(galaga, prospects_foretell_what_the_shots_in_flight_hit) {
    enum { EPISODES = 300 };
    EVO_AUTO(evo_model) model = {0};
    EVO_AUTO(evo_batch) batch = {0};
    open_galaga("{\"fire_chance\": 0, \"fire_chance_rise\": 0}", &model, &batch);
    double hits = 0, misjudged = 0;
    for (int episode = 0; episode < EPISODES; episode++) {
        evo_random random = evo_stream(2, EVO_ACTING, 0, episode);
        start(&batch, 0, 0);
        for (int frame = 0; frame < episode; frame++) {
            batch.action[0] = (float)(3 + evo_below(&random, 3));
            model.game->step(&batch);
        }
        float foretold[EVO_MAX_LANES] = {0};
        model.game->prospects(&batch, foretold);
        double earned = 0;
        batch.action[0] = (float)model.shape.idle_action;
        for (int frame = 0; frame < 90; frame++) {
            model.game->step(&batch);
            earned += 10 * round(batch.reward[0] / 10);
        }
        hits += earned;
        misjudged += fabs(foretold[0] - earned);
    }
    cr_assert_gt(hits, 10 * EPISODES);
    cr_assert_lt(misjudged, 0.08 * hits, "%g of %g", misjudged, hits);
}
