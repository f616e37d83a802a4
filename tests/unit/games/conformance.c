/* What every built-in game must do. A new game, and each of its switches and choices, is covered
 * without being named here. */
#include "fixture.h"

enum { EPISODES = 40, LONGEST = 400, DRAW_EVERY = 16 };

static char variant[256]; /* the one being checked, for messages */
static const char *game_name, *game_settings;

static void open_variant(fixture *f) { assert_ok(fixture_open(f, game_name, game_settings)); }

static void check_variant(void (*check)(void), const char *game, const char *settings) {
    game_name = game;
    game_settings = settings;
    for (int n = 0; evo_isa_available(n); n++) {
        assert_ok(evo_isa_force(evo_isa_available(n)->name));
        snprintf(variant, sizeof variant, "%s {%s} on %s", game, settings, evo_isa_current()->name);
        check();
    }
}

/* Each game's defaults, and each switch or choice changed by itself. */
static void check_every_variant(void (*check)(void)) {
    for (int n = 0; evo_game_at(n); n++) {
        const evo_game *game = evo_game_at(n);
        if (game->from_user) continue;
        check_variant(check, game->name, "");
        evo_setting s;
        char text[128];
        for (int i = 0; evo_setting_at(game->settings, i, &s); i++) {
            if (s.type == EVO_SETTING_BOOL) {
                snprintf(text, sizeof text, "'%s': %s", s.name, s.fallback ? "false" : "true");
                check_variant(check, game->name, text);
            }
            for (int k = 0; s.type == EVO_SETTING_CHOICE && s.choices[k]; k++) {
                snprintf(text, sizeof text, "'%s': '%s'", s.name, s.choices[k]);
                if (k != s.fallback) check_variant(check, game->name, text);
            }
        }
    }
    check_variant(check, "snake",
                  "'width': 5, 'height': 4, 'observation': 'space', 'loop_penalty': 1");
}

/* One episode as it is played: a hash of all that the game showed, and the source of its actions.
 */
typedef struct playing {
    uint64_t hash;
    evo_random random;
    float action[EVO_MAX_CONTROLS];
    int steps;
} playing;

typedef struct test_batch {
    fixture fixture;
    playing lanes[EVO_MAX_LANES];
    bool blind; /* neither observes nor draws, as the planner does not */
} test_batch;

static void test_batch_free(test_batch *t) { fixture_free(&t->fixture); }

static void note(playing *p, double value) {
    require(fabs(value) <= EVO_MAX_VALUE, "%s: %g at step %d", variant, value, p->steps);
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    p->hash = evo_subkey(p->hash, bits);
}

static void note_scene(const fixture *f, int lane, playing *p) {
    static evo_scene scene;
    scene.count = 0;
    if (!f->model.game->draw) return;
    f->model.game->draw(&f->batch, lane, &scene);
    require(scene.width > 0 && scene.height > 0 && scene.count > 0, "%s draws nothing", variant);
    /* A game may keep its things in any order. */
    uint64_t sum = 0;
    for (const evo_shape *s = scene.shapes; s < scene.shapes + scene.count; s++) {
        playing one = {.hash = s->figure * 16 + s->role};
        for (int i = 0; i < 4; i++) note(&one, (float[]){s->x, s->y, s->a, s->b}[i]);
        sum += one.hash;
    }
    p->hash = evo_subkey(p->hash, sum);
}

static void note_observations(test_batch *t) {
    fixture *f = &t->fixture;
    if (t->blind) return;
    observe(f);
    EVO_EACH_LANE (lane, f->batch.live) {
        playing *p = &t->lanes[lane];
        for (int i = 0; i < f->model.spec.inputs; i++) note(p, input_of(f, lane, i));
        if (p->steps % DRAW_EVERY == 0) note_scene(f, lane, p);
    }
}

static void note_outcome(const fixture *f, int lane, playing *p) {
    evo_outcome outcome = outcome_of(f, lane);
    require(f->model.spec.can_win || !(outcome.flags & EVO_WON), "%s was won", variant);
    note(p, outcome.score);
    note(p, outcome.flags);
    for (int i = 0; i < EVO_MAX_OBJECTIVES; i++) note(p, outcome.objectives[i]);
}

/* Random actions, each held for a few steps. */
static void choose(evo_batch *batch, int lane, playing *p) {
    const evo_game_spec *spec = &batch->model->spec;
    bool fresh = p->steps == 0 || evo_chance(&p->random, 0.4);
    for (int i = 0; i < evo_spec_action_size(spec); i++) {
        const evo_control *control = &spec->control[i];
        if (fresh && spec->actions)
            p->action[i] = evo_below(&p->random, spec->actions);
        else if (fresh)
            p->action[i] = control->low + (control->high - control->low) * evo_uniform(&p->random);
        batch->action[i * batch->model->lanes + lane] = p->action[i];
    }
}

static void start_lane(test_batch *t, int lane, int episode) {
    start_episode(&t->fixture, lane, (evo_episode){evo_subkey(7, episode), EVO_TRAINING, episode});
    t->lanes[lane] = (playing){.random = {episode}};
}

/* Steps all lanes once, and returns those that ended or were cut off. */
static unsigned advance(test_batch *t) {
    fixture *f = &t->fixture;
    unsigned live = f->batch.live;
    note_observations(t);
    EVO_EACH_LANE (lane, live) choose(&f->batch, lane, &t->lanes[lane]);
    step_lanes(f);
    EVO_EACH_LANE (lane, live) {
        note(&t->lanes[lane], f->batch.reward[lane]);
        note_outcome(f, lane, &t->lanes[lane]);
        if (++t->lanes[lane].steps == LONGEST) f->batch.live &= ~(1U << lane);
    }
    return live & ~f->batch.live;
}

static void finish(test_batch *t) {
    while (t->fixture.batch.live) advance(t);
}

/* The reference: the episode by itself, in a batch that has never been used. */
static playing play_alone(int episode, bool blind) {
    EVO_AUTO(test_batch) t = {.blind = blind};
    open_variant(&t.fixture);
    start_lane(&t, 0, episode);
    finish(&t);
    return t.lanes[0];
}

/* Lanes are refilled at odd times, and are stepped while they stand empty. */
static void check_shared_batch(void) {
    static uint64_t alone[EPISODES];
    if (evo_isa_current() == evo_isa_available(0))
        for (int i = 0; i < EPISODES; i++) alone[i] = play_alone(i, false).hash;

    EVO_AUTO(test_batch) t = {0};
    open_variant(&t.fixture);
    evo_random random = {1};
    int episode_in[EVO_MAX_LANES] = {0};
    for (int started = 0; started < EPISODES || t.fixture.batch.live;) {
        int empty = (int)evo_below(&random, t.fixture.model.lanes);
        if (started < EPISODES && !(t.fixture.batch.live >> empty & 1) && evo_chance(&random, 0.3))
            start_lane(&t, empty, episode_in[empty] = started++);
        EVO_EACH_LANE (lane, advance(&t))
            cr_assert_eq(t.lanes[lane].hash, alone[episode_in[lane]], "%s: episode %d", variant,
                         episode_in[lane]);
    }
}

Test(games, an_episode_is_the_same_in_any_lane_company_and_instruction_set) {
    check_every_variant(check_shared_batch);
}

static void check_empty_lanes(void) {
    EVO_AUTO(test_batch) t = {0};
    open_variant(&t.fixture);
    start_lane(&t, 0, 1);
    finish(&t);
    for (int i = 0; i < 3000; i++) advance(&t);
    int last = t.fixture.model.lanes - 1;
    start_lane(&t, 0, 2);
    start_lane(&t, last, 2);
    finish(&t);
    uint64_t alone = play_alone(2, false).hash;
    cr_assert(t.lanes[0].hash == alone && t.lanes[last].hash == alone, "%s", variant);
}

Test(games, stepping_empty_lanes_is_harmless) { check_every_variant(check_empty_lanes); }

/* Half-way through an episode, it is copied over other episodes in some lanes of another batch. */
static void check_copy(int episode, bool blind) {
    EVO_AUTO(test_batch) from = {.blind = blind}, to = {.blind = blind};
    open_variant(&from.fixture);
    open_variant(&to.fixture);
    const evo_game *game = to.fixture.model.game;
    int lanes = to.fixture.model.lanes, source = episode % lanes, other = episode + 100;
    playing alone = play_alone(episode, blind), other_alone = play_alone(other, blind);

    start_lane(&from, source, episode);
    for (int i = 0; i < alone.steps / 2; i++) advance(&from);
    for (int lane = 0; lane < lanes; lane++) start_lane(&to, lane, other);
    for (int i = 0; i < other_alone.steps * 3 / 4; i++) advance(&to);
    unsigned chosen = 0xb2d5 & to.fixture.batch.live;
    game->copy(&to.fixture.batch, chosen, &from.fixture.batch, source);
    EVO_EACH_LANE (lane, chosen) to.lanes[lane] = from.lanes[source];

    finish(&from);
    finish(&to);
    cr_assert_eq(from.lanes[source].hash, alone.hash, "%s: the source", variant);
    for (int lane = 0; lane < lanes; lane++)
        cr_assert_eq(to.lanes[lane].hash, chosen >> lane & 1 ? alone.hash : other_alone.hash,
                     "%s: lane %d", variant, lane);
}

static void check_copies(void) {
    for (int episode = 0; episode < 6; episode++) check_copy(episode, episode % 2);
}

Test(games, a_copy_plays_on_as_the_original_does) { check_every_variant(check_copies); }

/* The hash of an episode that is reseeded after a few steps. */
static uint64_t play_reseeded(int episode, int lane, uint64_t key) {
    EVO_AUTO(test_batch) t = {0};
    fixture *f = &t.fixture;
    open_variant(f);
    start_lane(&t, lane, episode);
    for (int i = 0; i < DRAW_EVERY; i++) advance(&t);
    if (!f->batch.live) return 0;

    playing before = t.lanes[lane];
    note_observations(&t);
    uint64_t seen = t.lanes[lane].hash;
    t.lanes[lane] = before;
    f->model.game->reseed(&f->batch, lane, key);
    note_observations(&t);
    cr_assert_eq(t.lanes[lane].hash, seen, "%s: reseeding changed what was in sight", variant);
    finish(&t);
    return t.lanes[lane].hash;
}

static void check_reseeding(void) {
    EVO_AUTO(fixture) f = {0};
    open_variant(&f);
    if (!f.model.game->reseed) return;
    bool differs = false;
    for (int episode = 0; episode < 4 || (!differs && episode < 1000); episode++) {
        uint64_t hash = play_reseeded(episode, 0, evo_mix(1));
        cr_assert_eq(play_reseeded(episode, f.model.lanes - 1, evo_mix(1)), hash, "%s", variant);
        differs |= play_reseeded(episode, 0, evo_mix(2)) != hash;
    }
    cr_assert(differs, "%s: reseeding changes nothing", variant);
}

Test(games, reseeding_changes_the_future_and_not_the_present) {
    check_every_variant(check_reseeding);
}

static void check_resets(void) {
    enum { RESETS = 8 };
    EVO_AUTO(test_batch) t = {0};
    open_variant(&t.fixture);
    uint64_t hashes[RESETS];
    int repeats = 0;
    for (int i = 0; i < RESETS; i++) {
        start_lane(&t, 0, i);
        t.lanes[0].random = (evo_random){0}; /* the same actions every time */
        finish(&t);
        hashes[i] = t.lanes[0].hash;
        repeats += i && hashes[i] == hashes[i - 1];
    }
    if (t.fixture.model.spec.deterministic)
        cr_assert_eq(repeats, RESETS - 1, "%s", variant);
    else
        cr_assert_leq(repeats, 1, "%s", variant);
}

Test(games, episodes_differ_unless_the_game_is_deterministic) { check_every_variant(check_resets); }

static void check_names(const char *const *names, int count) {
    cr_assert(names || !count, "%s", variant);
    for (int i = 0; i < count; i++)
        for (int j = 0; j < i; j++)
            require(names[i] && strcmp(names[i], names[j]) != 0, "%s: name %d", variant, i);
}

static void check_description(void) {
    EVO_AUTO(fixture) f = {0};
    open_variant(&f);
    const evo_game *game = f.model.game;
    const evo_game_spec *spec = &f.model.spec;
    check_names(spec->input_names, spec->inputs);
    check_names(spec->action_names, spec->actions);
    check_names(spec->objective_names, spec->objectives);
    int combinations = 1;
    for (int i = 0; i < spec->controls; i++) combinations *= spec->control[i].levels;
    cr_assert(!spec->controls || combinations == spec->actions, "%s", variant);
    if (!game->draw) return;

    cr_assert(game->action_for_keys && game->frames_per_second > 0, "%s", variant);
    start_episode(&f, 0, (evo_episode){0});
    float low = spec->actions ? 0 : spec->control[0].low;
    float high = spec->actions ? spec->actions - 1 : spec->control[0].high;
    cr_assert_eq(game->action_for_keys(&f.batch, 0, 0), spec->idle_action, "%s", variant);
    for (unsigned keys = 0; keys < 2 * EVO_KEY_FIRE; keys++) {
        int action = game->action_for_keys(&f.batch, 0, keys);
        require(low <= action && action <= high, "%s: keys %u", variant, keys);
    }
}

Test(games, inputs_and_actions_have_names_and_keys_give_actions) {
    check_every_variant(check_description);
}
