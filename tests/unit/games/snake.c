/* Snake against a plain reference: a list of cells, and a recursive search for what is in reach. */
#include "fixture.h"

enum { MAX_SIDE = 128 };

typedef struct cell {
    int x, y;
} cell;

static const cell STEPS[] = {{0, -1}, {1, 0}, {0, 1}, {-1, 0}};
static const int TURNS[] = {0, 1, 3};

typedef struct snake {
    int width, height;
    bool walls, space;
    double survival_bonus, loop_penalty;

    evo_random32 random;
    int length, direction, hunger;
    cell food, body[MAX_SIDE * MAX_SIDE + 1]; /* the head first */
    bool visited[MAX_SIDE][MAX_SIDE], blocked[MAX_SIDE][MAX_SIDE], reached[MAX_SIDE][MAX_SIDE];
} snake;

static bool same(cell a, cell b) { return a.x == b.x && a.y == b.y; }
static int distance(cell a, cell b) { return abs(a.x - b.x) + abs(a.y - b.y); }
static int cells(const snake *s) { return s->width * s->height; }
static int heading(const snake *s, int move) { return (s->direction + TURNS[move]) % 4; }

static cell beside(const snake *s, cell from, int direction) {
    cell to = {from.x + STEPS[direction].x, from.y + STEPS[direction].y};
    return s->walls ? to : (cell){(to.x + s->width) % s->width, (to.y + s->height) % s->height};
}

static bool on_board(const snake *s, cell c) {
    return c.x >= 0 && c.x < s->width && c.y >= 0 && c.y < s->height;
}

static bool deadly(const snake *s, cell c) { return !on_board(s, c) || s->blocked[c.y][c.x]; }

static void block_body(snake *s, int length) {
    memset(s->blocked, 0, s->height * sizeof s->blocked[0]);
    for (int i = 0; i < length; i++) s->blocked[s->body[i].y][s->body[i].x] = true;
}

static void place_food(snake *s) {
    block_body(s, s->length);
    int skip = (int)evo_random32_below(&s->random, cells(s) - s->length);
    for (int i = 0; skip >= 0; i++) {
        s->food = (cell){i % s->width, i / s->width};
        skip -= !deadly(s, s->food);
    }
    s->hunger = 0;
    memset(s->visited, 0, s->height * sizeof s->visited[0]);
}

static void begin(snake *s, uint64_t key) {
    s->random = evo_random32_of(key);
    s->direction = (int)evo_random32_below(&s->random, 4);
    s->body[0] = (cell){s->width / 2, s->height / 2};
    int back = (s->direction + 2) % 4;
    for (s->length = 1; s->length < 3; s->length++) {
        while (!on_board(s, beside(s, s->body[s->length - 1], back))) back = (back + 1) % 4;
        s->body[s->length] = beside(s, s->body[s->length - 1], back);
    }
    place_food(s);
    block_body(s, s->length - 1);
}

/* Returns the reward. */
static double move_snake(snake *s, int move, bool *dead) {
    cell from = s->body[0], to = beside(s, from, heading(s, move));
    *dead = deadly(s, to);
    if (*dead) return -10;
    s->direction = heading(s, move);
    memmove(s->body + 1, s->body, s->length * sizeof(cell));
    s->body[0] = to;
    double reward = s->survival_bonus;
    if (same(to, s->food)) {
        reward += 10;
        if (++s->length < cells(s)) place_food(s);
    } else {
        int before = distance(from, s->food), after = distance(to, s->food);
        reward +=
            (after < before) - (after > before) - 0.1 - s->loop_penalty * s->visited[to.y][to.x];
        s->visited[to.y][to.x] = true;
        s->hunger++;
    }
    block_body(s, s->length - 1);
    return reward;
}

static int reach(snake *s, cell from) {
    if (deadly(s, from) || s->reached[from.y][from.x]) return 0;
    s->reached[from.y][from.x] = true;
    int count = 1;
    for (int direction = 0; direction < 4; direction++)
        count += reach(s, beside(s, from, direction));
    return count;
}

/* Returns how many inputs there are. */
static int sense(snake *s, double *inputs) {
    double *in = inputs;
    cell head = s->body[0], tail = s->body[s->length - 1];
    for (int move = 0; move < 3; move++) {
        cell to = beside(s, head, heading(s, move));
        *in++ = deadly(s, to);
        if (!s->space) continue;
        int run = 0;
        for (cell c = to; !deadly(s, c); c = beside(s, c, heading(s, move))) run++;
        memset(s->reached, 0, s->height * sizeof s->reached[0]);
        *in++ = on_board(s, to) && distance(to, s->food) < distance(head, s->food);
        *in++ = 1.0 / (1 + run);
        *in++ = (double)reach(s, to) / (cells(s) - s->length + 1);
        *in++ = s->reached[tail.y][tail.x];
        *in++ = s->reached[s->food.y][s->food.x];
    }
    if (s->space) {
        *in++ = (double)s->length / cells(s);
        *in++ = s->hunger / (2.0 * cells(s));
    }
    for (int direction = 0; direction < 4; direction++) *in++ = s->direction == direction;
    if (s->space) {
        *in++ = head.x % 2;
        *in++ = head.y % 2;
    } else {
        *in++ = s->food.x < head.x;
        *in++ = s->food.x > head.x;
        *in++ = s->food.y < head.y;
        *in++ = s->food.y > head.y;
    }
    return (int)(in - inputs);
}

/* Heads for the food by a safe move, more or less. */
static int greedy_move(const snake *s, evo_random *random, double noise) {
    int best = 0;
    double least = INFINITY;
    for (int move = 0; move < 3; move++) {
        cell to = beside(s, s->body[0], heading(s, move));
        double cost = 1e6 * deadly(s, to) + distance(to, s->food) + noise * evo_uniform(random);
        if (cost < least) least = cost, best = move;
    }
    return best;
}

typedef struct endings {
    int deaths, wins, starvations;
} endings;

/* Plays on both for about `steps`. The inputs are compared every so many steps. */
static endings compare(int width, int height, bool walls, bool space, int steps, int every) {
    static snake s;
    s = (snake){width, height, walls, space, 0.25 * space, .loop_penalty = 0.5 * walls};
    char settings[256];
    snprintf(settings, sizeof settings,
             "'width': %d, 'height': %d, 'walls': %s, 'observation': '%s', 'survival_bonus': %g,"
             "'loop_penalty': %g",
             width, height, walls ? "true" : "false", space ? "space" : "basic", s.survival_bonus,
             s.loop_penalty);
    EVO_AUTO(fixture) f = {0};
    assert_ok(fixture_open(&f, "snake", settings));
    evo_random random = {1};
    endings seen = {0};
    for (int episode = 0; steps > 0; episode++) {
        uint64_t key = evo_bits(&random);
        begin(&s, key);
        start_episode(&f, 0, (evo_episode){.key = key});
        unsigned flags = 0;
        for (bool dead = false; f.batch.live; steps--) {
            double inputs[32];
            if (steps % every == 0) require_inputs(&f, inputs, sense(&s, inputs), 1e-6);
            int move = greedy_move(&s, &random, episode % 2 && cells(&s) < 200 ? 100 : 1);
            double reward = move_snake(&s, move, &dead);
            flags = s.length == cells(&s) ? EVO_WON : s.hunger == 2 * cells(&s) ? EVO_TRUNCATED : 0;
            require(play(&f, move) == (dead || flags) && fabs(f.batch.reward[0] - reward) < 1e-6,
                    "{%s}: episode %d", settings, episode);
        }
        evo_outcome outcome = outcome_of(&f, 0);
        require(outcome.score == s.length - 3 && outcome.flags == flags, "{%s}", settings);
        ++*(flags == EVO_WON ? &seen.wins : flags ? &seen.starvations : &seen.deaths);
    }
    return seen;
}

Test(snake, follows_the_reference_to_every_ending) {
    for (int variant = 0; variant < 4; variant++) {
        endings seen = compare(4, 3, variant & 1, variant & 2, 20000, 1);
        cr_assert(seen.deaths && seen.wins && seen.starvations, "variant %d", variant);
    }
}

/* The sizes are on both sides of each change in how rows are packed into bitboards. */
Test(snake, follows_the_reference_on_boards_of_every_shape) {
    const cell SIZES[] = {{3, 3},   {10, 10}, {16, 8}, {16, 9}, {3, 128}, {13, 21},
                          {40, 30}, {63, 5},  {64, 4}, {65, 3}, {128, 3}};
    for (size_t i = 0; i < EVO_COUNT(SIZES); i++)
        for (int walls = 0; walls < 2; walls++) {
            cell size = SIZES[i];
            compare(size.x, size.y, walls, true, 4000, 1 + size.x * size.y / 100);
            compare(size.x, size.y, walls, false, 1000, 1);
        }
    compare(100, 100, true, true, 1, 97);
    compare(128, 128, false, true, 1, 197);
}

Test(snake, keys_name_directions_and_cannot_reverse) {
    const unsigned KEYS[] = {EVO_KEY_UP, EVO_KEY_RIGHT, EVO_KEY_DOWN, EVO_KEY_LEFT};
    EVO_AUTO(fixture) f = {0};
    assert_ok(fixture_open(&f, "snake", ""));
    for (int episode = 0; episode < 64; episode++) {
        int key = episode % 4, opposite = (key + 2) % 4;
        start_episode(&f, 0, (evo_episode){.key = evo_mix(episode)});
        observe(&f);
        bool reverses = input_of(&f, 0, 3 + opposite) == 1;
        cr_assert_not(play(&f, f.model.game->action_for_keys(&f.batch, 0, KEYS[key])));
        observe(&f);
        cr_assert_eq(input_of(&f, 0, 3 + (reverses ? opposite : key)), 1);
    }
}
