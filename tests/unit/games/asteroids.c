/* Asteroids in lanes against its rules in plain double precision. */
#include "fixture.h"

typedef struct rock {
    double x, y, vx, vy, radius;
    int ticks; /* left, for a shot */
} rock;

typedef struct reference {
    bool classic, closing, shooting;
    evo_random32 random;
    rock ship, rocks[512], shots[4];
    double heading, speed, penalty, reward;
    int count, ticks, cooldown, destroyed;
    double closest_call; /* how nearly rounding could have changed what happened */
} reference;

static double across(const reference *r, double d, double size) {
    return r->classic ? d : remainder(d, size);
}

static double distance(const reference *r, const rock *a, const rock *b) {
    return hypot(across(r, a->x - b->x, 800), across(r, a->y - b->y, 600));
}

static bool is_within(reference *r, double d, double limit) {
    r->closest_call = fmin(r->closest_call, fabs(d - limit));
    return d < limit;
}

static void drift(rock *body) {
    body->x = fmod(body->x + body->vx + 800, 800);
    body->y = fmod(body->y + body->vy + 600, 600);
}

static void add_rock(reference *r) {
    double direction = 2 * M_PI * evo_random32_uniform(&r->random),
           speed = 1 + 2.0 * evo_random32_uniform(&r->random);
    rock *new = &r->rocks[r->count++];
    *new = (rock){.vx = speed * cos(direction),
                  .vy = speed * sin(direction),
                  .radius = 20 + 30.0 * evo_random32_uniform(&r->random)};
    do {
        new->x = evo_random32_bits(&r->random) * 0x1p-32 * 800;
        new->y = evo_random32_bits(&r->random) * 0x1p-32 * 600;
    } while (!r->classic && is_within(r, distance(r, new, &r->ship), 100));
}

static void land(reference *r, rock *shot) {
    for (int i = 0; i < r->count && shot->ticks; i++) {
        rock hit = r->rocks[i];
        if (!is_within(r, distance(r, &hit, shot), hit.radius)) continue;
        r->rocks[i] = r->rocks[--r->count];
        shot->ticks = 0;
        r->destroyed++;
        for (int side = -1; side <= 1 && hit.radius >= 35; side += 2)
            r->rocks[r->count++] = (rock){hit.x,
                                          hit.y,
                                          hit.vx - side * shot->vy * 1.5 / 8,
                                          hit.vy + side * shot->vx * 1.5 / 8,
                                          0.6 * hit.radius,
                                          0};
    }
}

static void shoot(reference *r, bool trigger) {
    bool firing = --r->cooldown <= 0 && trigger;
    if (firing) r->cooldown = 10;
    for (rock *shot = r->shots; shot < r->shots + 4; shot++) {
        if (shot->ticks) shot->ticks--;
        if (firing && !shot->ticks) {
            *shot = (rock){r->ship.x, r->ship.y, 8 * cos(r->heading), 8 * sin(r->heading), 0, 40};
            firing = false;
        }
        drift(shot);
        land(r, shot);
    }
}

static bool tick(reference *r, int action) {
    bool spawning = evo_random32_uniform(&r->random) < 0.01F, crashed = false;
    int destroyed = r->destroyed;
    r->heading += 0.1 * (action % 3 == 2 ? 0 : action % 3 == 1 ? 1 : -1);
    r->speed = action / 3 % 2 ? fmin(r->speed + 0.2, 5) : r->speed * 0.98;
    r->ship.vx = r->speed * cos(r->heading);
    r->ship.vy = r->speed * sin(r->heading);
    drift(&r->ship);
    if (r->shooting) shoot(r, action >= 6);
    double gap = 30;
    for (rock *other = r->rocks; other < r->rocks + r->count; other++) {
        drift(other);
        gap = fmin(gap, fmax(distance(r, other, &r->ship) - other->radius - 10, 0));
        crashed |= is_within(r, distance(r, other, &r->ship), other->radius + 10);
    }
    r->reward = !crashed + 20 * (r->destroyed - destroyed) - r->penalty * pow(1 - gap / 30, 2);
    if (spawning) add_rock(r);
    return crashed || ++r->ticks == 3000;
}

/* False if a rock is so near a border, or two so alike in their gap, that rounding decides. */
static bool sense(const reference *r, double inputs[16]) {
    bool clear = true;
    for (int i = 0; i < 16; i++) inputs[i] = i < 8;
    for (const rock *other = r->rocks; other < r->rocks + r->count; other++) {
        double dx = across(r, other->x - r->ship.x, 800), dy = across(r, other->y - r->ship.y, 600),
               d = hypot(dx, dy);
        double turns = (atan2(dy, dx) - r->heading) / (M_PI / 4),
               gap = (r->classic ? d : d - 10 - other->radius) / 400;
        int sector = (int)lround(turns) & 7;
        clear &= fabs(remainder(turns, 1)) < 0.499 && fabs(gap - inputs[sector]) > 1e-4;
        clear &= fabs(remainder(r->classic ? other->x - 400 : dx, 800)) < 399.98 &&
                 fabs(remainder(r->classic ? other->y - 300 : dy, 600)) < 299.98;
        if (gap >= inputs[sector]) continue;
        inputs[sector] = fmax(gap, 0);
        inputs[8 + sector] =
            -(dx * (other->vx - r->ship.vx) + dy * (other->vy - r->ship.vy)) / d / 8;
        inputs[8 + sector] = fmax(-1, fmin(1, inputs[8 + sector]));
    }
    return clear;
}

static void hold_against_reference(const char *settings, reference rules) {
    enum { EPISODES = 150 };
    EVO_AUTO(fixture) f = {0};
    assert_ok(fixture_open(&f, "asteroids", settings));
    evo_random random = {9};
    int steps = 0, compared = 0, undecided = 0, destroyed = 0;
    for (int n = 0; n < EPISODES; n++) {
        static reference r;
        evo_episode episode = {.key = evo_bits(&random)};
        r = rules;
        r.random = evo_random32_of(episode.key);
        r.ship = (rock){.x = 400, .y = 300};
        r.closest_call = 1;
        for (int i = 0; i < 5; i++) add_rock(&r);
        start_episode(&f, 0, episode);
        bool over = false;
        for (int action = 2; !over && r.closest_call > 0.005; steps++) {
            double inputs[16];
            if (sense(&r, inputs)) {
                require_inputs(&f, inputs, r.closing ? 16 : 8, r.closing ? 3e-4 : 1e-4);
                compared++;
            }
            if (evo_chance(&random, 0.1)) action = (int)evo_below(&random, f.model.spec.actions);
            over = tick(&r, action);
            require(play(&f, action) == over || r.closest_call <= 0.005, "episode %d, tick %d", n,
                    r.ticks);
            require(fabs(f.batch.reward[0] - r.reward) <= 2e-3 * r.penalty ||
                        r.closest_call <= 0.005,
                    "a reward of %g, not %g", f.batch.reward[0], r.reward);
        }
        evo_outcome outcome = outcome_of(&f, 0);
        if (r.closest_call <= 0.005)
            undecided++;
        else
            cr_assert(outcome.score == r.ticks && outcome.objectives[1] == r.destroyed &&
                      !outcome.flags);
        destroyed += r.destroyed;
    }
    cr_assert(undecided < EPISODES / 10 && compared > 0.9 * steps &&
              (destroyed > EPISODES) == rules.shooting);
}

Test(asteroids, follows_the_default_rules) { hold_against_reference("", (reference){0}); }

Test(asteroids, follows_the_classic_rules) {
    hold_against_reference("'rules': 'classic'", (reference){.classic = true});
}

Test(asteroids, senses_closing_speeds) {
    hold_against_reference("'closing_speed': true", (reference){.closing = true});
    hold_against_reference("'closing_speed': true, 'rules': 'classic'",
                           (reference){.classic = true, .closing = true});
}

Test(asteroids, shoots_and_splits_rocks) {
    hold_against_reference("'shooting': true", (reference){.shooting = true});
}

Test(asteroids, near_misses_cost_reward_and_no_score) {
    hold_against_reference("'near_miss_penalty': 6", (reference){.penalty = 6});
    hold_against_reference("'near_miss_penalty': 2, 'rules': 'classic'",
                           (reference){.classic = true, .penalty = 2});
}

static double idle_ticks(const char *settings, evo_purpose purpose) {
    EVO_AUTO(fixture) f = {0};
    assert_ok(fixture_open(&f, "asteroids", settings));
    double ticks = 0;
    for (uint64_t key = 0; key < 50; key++) {
        start_episode(&f, 0, (evo_episode){.key = evo_mix(key), .purpose = purpose});
        while (!play(&f, 2)) {
        }
        ticks += outcome_of(&f, 0).score;
    }
    return ticks;
}

Test(asteroids, only_training_has_the_extra_rocks) {
    const char *extra = "'extra_training_rocks': 19";
    cr_assert_eq(idle_ticks(extra, EVO_TRAINING), idle_ticks("'rocks': 24", EVO_TRAINING));
    cr_assert_eq(idle_ticks(extra, EVO_VALIDATION), idle_ticks("", EVO_VALIDATION));
    cr_assert_eq(idle_ticks(extra, EVO_TEST), idle_ticks("", EVO_TEST));
    cr_assert_lt(idle_ticks(extra, EVO_TRAINING), idle_ticks(extra, EVO_TEST) / 2);
}

Test(asteroids, an_opponents_rocks_keep_to_the_budget_and_go_where_they_are_aimed) {
    EVO_AUTO(fixture) f = {0};
    assert_ok(fixture_open(&f, "asteroids", "'rocks': 1, 'spawn_chance': 0"));
    static evo_scene before, after;
    float greedy[20]; /* dead ahead, at the ship, and as near, fast and large as can be */
    for (int i = 0; i < 20; i++) greedy[i] = (float[]){0.5F, 0, 0.5F, 1, 1}[i % 5];
    for (uint64_t key = 0; key < 200; key++) {
        before.count = after.count = 0;
        start_episode(&f, 0, (evo_episode){.key = evo_mix(key), .opponent = greedy});
        f.model.game->draw(&f.batch, 0, &before);
        play(&f, 2);
        f.model.game->draw(&f.batch, 0, &after);
        evo_shape was = before.shapes[8], is = after.shapes[8];
        double x = was.x - 400, y = was.y - 300, vx = is.x - was.x, vy = is.y - was.y;
        require(hypot(x, y) > 99.99 && fabs(atan2(y, x)) < 0.36, "placed at %g, %g", x, y);
        require(fabs(hypot(vx, vy) - 2) < 0.01 && fabsf(is.a - 35) < 0.01, "over the budget");
        require(-(x * vx + y * vy) / hypot(x, y) / 2 > cos(0.36), "aimed badly");
    }
}

Test(asteroids, the_last_tick_is_a_win_and_no_death) {
    EVO_AUTO(fixture) f = {0};
    assert_ok(fixture_open(&f, "asteroids", "'rocks': 0, 'spawn_chance': 0"));
    start_episode(&f, 0, (evo_episode){0});
    while (!play(&f, 4)) {
    }
    cr_assert(outcome_of(&f, 0).score == 3000 &&
              outcome_of(&f, 0).flags == (EVO_WON | EVO_TRUNCATED));
}

Test(asteroids, only_rules_that_wrap_draw_a_rock_across_an_edge) {
    static evo_scene scene;
    for (int classic = 0; classic < 2; classic++) {
        EVO_AUTO(fixture) f = {0};
        assert_ok(fixture_open(&f, "asteroids",
                               classic ? "'rules': 'classic', 'rocks': 40" : "'rocks': 40"));
        start_episode(&f, 0, (evo_episode){.key = 1, .purpose = EVO_TEST});
        scene.count = 0;
        f.model.game->draw(&f.batch, 0, &scene);
        int rocks = 0;
        for (int i = 0; i < scene.count; i++) rocks += scene.shapes[i].role == EVO_HAZARD;
        cr_assert(classic ? rocks == 40 : rocks > 40, "%d", rocks);
    }
}
