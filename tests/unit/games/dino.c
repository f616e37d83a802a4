/* Dino against a plain reference that keeps every obstacle and tests them all. */
#include "fixture.h"

enum { MOST_OBSTACLES = 1000 };
enum { DUCK, JUMP, RUN };

typedef struct box {
    double x, y, width, height;
} box;

typedef struct dino {
    bool hard;
    int max_steps, gaps[2], last_gaps[2];
    double first_speed, speed_up, bird_share;

    evo_random32 random;
    int frames, until_obstacle, obstacles;
    int height, vy; /* in tenths of a pixel, which is exact */
    box obstacle[MOST_OBSTACLES];
} dino;

static bool overlap(box a, box b) {
    return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height &&
           b.y < a.y + a.height;
}

static int speed_ups(const dino *d) { return d->frames / 500; }
static double speed_of(const dino *d) { return d->first_speed + d->speed_up * speed_ups(d); }

static void draw_gap(dino *d, int frame) {
    double progress = d->hard ? (double)frame / d->max_steps : 0;
    int gaps[2];
    for (int i = 0; i < 2; i++)
        gaps[i] = (int)lround(d->gaps[i] + (d->last_gaps[i] - d->gaps[i]) * progress);
    d->until_obstacle = gaps[0] + (int)evo_random32_below(&d->random, gaps[1] - gaps[0] + 1);
}

static box draw_obstacle(dino *d) {
    if (evo_random32_uniform(&d->random) >= d->bird_share)
        return (box){800, 165, 20 + evo_random32_below(&d->random, 16), 35};
    int bird = (int)evo_random32_below(&d->random, d->hard ? 4 : 3);
    return bird == 3 ? (box){800, 75, 30, 100} : (box){800, 200 - 25 - 30 * bird, 30, 20};
}

/* Returns whether the dino survived. */
static bool frame(dino *d, int action) {
    double tall = d->hard && action == DUCK && d->height == 0 ? 20 : 40;
    if (action == JUMP && d->height == 0) d->vy = -120;
    d->vy += 6;
    d->height -= d->vy;
    if (d->height <= 0) d->height = d->vy = 0;
    if (--d->until_obstacle == 0) {
        d->obstacle[d->obstacles++] = draw_obstacle(d);
        draw_gap(d, d->frames + 1);
    }
    bool hit = false;
    for (int i = 0; i < d->obstacles; i++) {
        d->obstacle[i].x -= speed_of(d);
        hit |= overlap(d->obstacle[i], (box){50, 200 - d->height / 10.0 - tall, 30, tall});
    }
    d->frames += !hit;
    return !hit;
}

static box nearest(const dino *d) {
    for (int i = 0; i < d->obstacles; i++)
        if (d->obstacle[i].x + d->obstacle[i].width > 50) return d->obstacle[i];
    return (box){880, 200, 0, 0};
}

/* Jumps what is low, and ducks the rest if it can. */
static int sensible_action(const dino *d) {
    box next = nearest(d);
    bool must_jump = next.y + next.height > (d->hard ? 180 : 160);
    return must_jump && next.x - 80 < 10 * speed_of(d) ? JUMP : DUCK;
}

static void compare(const char *settings, const dino *rules) {
    enum { EPISODES = 100, FLAWLESS = 4 };
    EVO_AUTO(fixture) f = {0};
    assert_ok(fixture_open(&f, "dino", settings));
    evo_random random = {1};
    int wins = 0;
    for (int episode = 0; episode < EPISODES; episode++) {
        uint64_t key = evo_bits(&random);
        dino d = *rules;
        d.random = evo_random32_of(key);
        draw_gap(&d, 0);
        start_episode(&f, 0, (evo_episode){.key = key});
        bool alive = true;
        while (f.batch.live) {
            box next = nearest(&d);
            double inputs[] = {(next.x - 80) / 800, next.y / 200,      next.width / 50,
                               speed_of(&d) / 15,   d.height / 1000.0, -d.vy / 120.0};
            require_inputs(&f, inputs, d.hard ? 6 : 4, 1e-5);
            int action = sensible_action(&d);
            if (episode >= FLAWLESS && evo_chance(&random, 0.02))
                action = (int)evo_below(&random, f.model.spec.actions);
            alive = frame(&d, action);
            require(play(&f, action) == (!alive || d.frames == d.max_steps) &&
                        f.batch.reward[0] == alive,
                    "episode %d, frame %d", episode, d.frames);
        }
        cr_assert_eq(outcome_of(&f, 0).score, d.frames);
        cr_assert_eq(outcome_of(&f, 0).flags, alive ? EVO_WON | EVO_TRUNCATED : 0);
        wins += alive;
    }
    cr_assert(FLAWLESS <= wins && wins < EPISODES / 2, "%d wins", wins);
}

Test(dino, follows_the_reference) {
    compare("", &(dino){false, 10000, {60, 100}, {0}, 5, 0.5, .bird_share = 0.3});
}

Test(dino, follows_the_reference_under_hard_rules) {
    compare("'rules': 'hard'",
            &(dino){true, 10000, {60, 100}, {45, 70}, 5, 0.5, .bird_share = 0.3});
}

Test(dino, follows_the_reference_with_obstacles_as_close_as_they_may_be) {
    compare("'rules': 'hard', 'max_steps': 2000, 'speed': 3, 'speed_up': 0.25, 'bird_share': 1,"
            "'min_gap': 40, 'max_gap': 40, 'last_min_gap': 40, 'last_max_gap': 90",
            &(dino){true, 2000, {40, 40}, {40, 90}, 3, 0.25, .bird_share = 1});
}

Test(dino, reseeding_hides_when_the_next_obstacle_comes) {
    EVO_AUTO(fixture) f = {0};
    assert_ok(fixture_open(&f, "dino", ""));
    int arrivals[101] = {0};
    for (int i = 1; i <= 3000; i++) {
        start_episode(&f, 0, (evo_episode){.key = evo_mix(i % 2 + 1)});
        int frames = 0;
        for (observe(&f); input_of(&f, 0, 0) == 1; observe(&f), frames++) {
            if (frames == 70) f.model.game->reseed(&f.batch, 0, evo_mix(i));
            play(&f, 0);
        }
        require(frames <= 100, "a gap of %d", frames);
        arrivals[frames]++;
    }
    for (int gap = 71; gap <= 100; gap++)
        cr_assert(arrivals[gap] > 20 && arrivals[gap] < 150, "%d", gap);
}

Test(dino, gaps_that_cannot_be_are_refused) {
    EVO_AUTO(fixture) f = {0};
    assert_refused(fixture_open(&f, "dino", "'min_gap': 101"), "at most game.max_gap");
    assert_refused(fixture_open(&f, "dino", "'min_gap': 23"), "120 pixels apart");
    assert_refused(fixture_open(&f, "dino", "'rules': 'hard', 'last_max_gap': 44"), "last_max_gap");
}
