/* Snake: eat, grow, and do not run into yourself. */
#include "draw.h"
#include "observation.h"

enum { START_LENGTH = 3 };

static const char *const OBSERVATIONS[] = {"basic", "space", NULL};

#define REWARD(field, usual, help) EVO_REAL(snake_settings, field, usual, -1e6, 1e6, help)

static const evo_setting SETTINGS[] = {
    EVO_INT(snake_settings, width, 40, 3, MAX_SIDE, "of the board, in cells"),
    EVO_INT(snake_settings, height, 30, 3, MAX_SIDE, "of the board, in cells"),
    EVO_BOOL(snake_settings, walls, false, "whether the edge kills; if not, the board wraps"),
    EVO_CHOICE(snake_settings, observation, BASIC, OBSERVATIONS,
               "basic is 11 flags for danger, direction and food; space also tells what each move "
               "can reach, which filling the board takes"),
    EVO_INT(snake_settings, max_steps, 0, 0, 1e9, "steps that cut an episode short; 0 for no cap"),
    EVO_INT(
        snake_settings, patience, 2, 1, 1000,
        "an episode is cut short after this many steps without food for each cell of the board"),
    REWARD(food_reward, 10, "the reward for eating"),
    REWARD(death_reward, -10, "the reward for dying"),
    REWARD(nearer_reward, 1, "the reward for a step toward the food"),
    REWARD(farther_reward, -1, "the reward for a step away from the food"),
    REWARD(step_reward, -0.1, "added for a step that neither eats nor dies"),
    REWARD(survival_bonus, 0, "added for every step survived"),
    REWARD(loop_penalty, 0, "taken off for entering a cell again since the last food"),
    {0},
};

/* Opens a closed cell, or closes an open one. */
LANE_INLINE void toggle(const board *b, body *s, int cell, bool space) {
    flip_cell(s->open, cell);
    if (!space) return;
    place at = b->places[cell];
    flip_cell(&rows(b, s)[at.y], at.x);
    flip_cell(&columns(b, s)[at.x], at.y);
}

static void put(const board *b, vcell *what, int lane, int cell) {
    what->x[lane] = b->places[cell].x;
    what->y[lane] = b->places[cell].y;
    what->cell[lane] = cell;
}

static void place_food(const evo_batch *batch, int lane) {
    const board *b = batch->model->data;
    snakes *all = batch->state;
    body *s = body_of(batch, lane);
    int free_cell = (int)evo_random32_below(&s->random, b->cells - all->length[lane]);
    flip_cell(s->open, s->tail);
    put(b, &all->food, lane, nth_cell(s->open, free_cell));
    flip_cell(s->open, s->tail);
    memset(visited(b, s), 0, b->bands * sizeof(band));
}

static void snake_reset(evo_batch *batch, int lane, const evo_episode *episode) {
    const board *b = batch->model->data;
    bool space = ((const snake_settings *)batch->model->settings)->observation == SPACE;
    snakes *all = batch->state;
    body *s = body_of(batch, lane);
    *s = (body){evo_random32_of(episode->key), cell_at(b, b->width / 2, b->height / 2)};
    memcpy(s->open, b->all, b->bands * sizeof(band));
    if (space) memset(rows(b, s), 0, (b->height + b->width) * sizeof(band));
    clear_vectors(all, 1U << lane, sizeof *all / sizeof(vi));
    put(b, &all->head, lane, s->tail);
    all->direction[lane] = (int)evo_random32_below(&s->random, DIRECTIONS);
    all->length[lane] = START_LENGTH;
    all->unchecked_steps[lane] = UNKNOWN;
    /* The body trails behind the head, and bends if a very small board's wall is in the way. */
    for (int i = 1, back = all->direction[lane] ^ 2; i < START_LENGTH; i++) {
        toggle(b, s, s->tail, space);
        while (b->places[s->tail].next[back] == b->wall) back = turned(back, TURN_RIGHT);
        s->tail = b->places[s->tail].next[back];
        onward(b, s)[s->tail] = back ^ 2;
    }
    place_food(batch, lane);
}

/* The head enters `to`, and the tail follows unless the snake eats. */
LANE_INLINE void move_bodies(const evo_batch *batch, unsigned moving, unsigned eating, vi to,
                             bool space) {
    const board *b = batch->model->data;
    const snakes *all = batch->state;
    EVO_EACH_LANE (lane, moving) {
        body *s = body_of(batch, lane);
        uint8_t *ways = onward(b, s);
        int tail = b->places[s->tail].next[ways[s->tail]];
        ways[all->head.cell[lane]] = (uint8_t)all->direction[lane];
        toggle(b, s, to[lane], space);
        if (eating >> lane & 1) continue;
        s->tail = tail;
        toggle(b, s, tail, space);
    }
}

/* Notes the heads' cells, and returns the lanes that have been there since the last food. */
static unsigned visit(const evo_batch *batch, unsigned lanes) {
    const snakes *all = batch->state;
    unsigned again = 0;
    EVO_EACH_LANE (lane, lanes) {
        band *cells = visited(batch->model->data, body_of(batch, lane));
        again |= (unsigned)has_cell(cells, all->head.cell[lane]) << lane;
        add_cell(cells, all->head.cell[lane]);
    }
    return again;
}

LANE_INLINE vf by_gain(const float rewards[3], vi gain) {
    vf otherwise = vf_select(vi_less(gain, vi_of(0)), vf_of(rewards[0]), vf_of(rewards[1]));
    return vf_select(vi_less(vi_of(0), gain), vf_of(rewards[2]), otherwise);
}

/* `gain` is how much nearer the food the step has brought the head. */
LANE_INLINE vf reward_of(const evo_batch *batch, vmask moving, vmask eating, vi gain) {
    const snake_settings *rules = batch->model->settings;
    vf reward = by_gain(rules->for_moving[0], gain);
    if (rules->loop_penalty != 0)
        reward = vf_select(vmask_of_bits(visit(batch, vmask_bits(moving ^ eating))),
                           by_gain(rules->for_moving[1], gain), reward);
    reward = vf_select(eating, vf_of(rules->for_eating), reward);
    return vf_select(moving, reward, vf_of((float)rules->death_reward));
}

LANE_INLINE vi ones_in(vmask lanes) { return vi_select(lanes, vi_of(1), vi_of(0)); }

/* Counts the step, and flags the episodes that it has won or cut short. */
LANE_INLINE void count_step(const snake_settings *rules, const board *b, snakes *all, vmask moving,
                            vmask eating) {
    all->length += ones_in(eating);
    all->hunger = vi_select(eating, vi_of(0), all->hunger + ones_in(moving));
    all->steps += (vu)ones_in(moving);
    all->unchecked_steps += ones_in(moving & vi_less(all->unchecked_steps, vi_of(UNKNOWN)));
    vmask late = vi_equal(all->hunger, vi_of(rules->patience * b->cells));
    if (rules->max_steps) late |= vi_equal((vi)all->steps, vi_of(rules->max_steps));
    all->flags = vi_select(vi_equal(all->length, vi_of(b->cells)), vi_of(EVO_WON),
                           vi_select(late, vi_of(EVO_TRUNCATED), vi_of(0)));
}

static unsigned snake_step(evo_batch *batch) {
    const snake_settings *rules = batch->model->settings;
    const board *b = batch->model->data;
    snakes *all = batch->state;
    vi direction = all->direction;
    for (int move = TURN_RIGHT; move <= TURN_LEFT; move++)
        direction = vi_select(vf_equal(*(vf *)batch->action, vf_of((float)move)),
                              (all->direction + TURNS[move]) & (DIRECTIONS - 1), direction);
    vcell to = beside(b, all->head, direction);
    vmask moving = vmask_of_bits(open_lanes(batch, to.cell)) & vi_equal(all->flags, vi_of(0));
    vmask eating = moving & vi_equal(to.cell, all->food.cell);
    vi gain = distance(all->head, all->food) - distance(to, all->food);

    all->direction = vi_select(moving, direction, all->direction);
    if (rules->observation == SPACE)
        move_bodies(batch, vmask_bits(moving), vmask_bits(eating), to.cell, true);
    else
        move_bodies(batch, vmask_bits(moving), vmask_bits(eating), to.cell, false);
    select_vectors(&all->head, moving, &to, sizeof to / sizeof(vi));
    *(vf *)batch->reward = reward_of(batch, moving, eating, gain);
    count_step(rules, b, all, moving, eating);

    vmask going_on = moving & vi_equal(all->flags, vi_of(0));
    EVO_EACH_LANE (lane, vmask_bits(eating & vi_less(all->length, vi_of(b->cells))))
        place_food(batch, (int)lane);
    return ALL_LANES & ~vmask_bits(going_on);
}

static void snake_outcome(const evo_batch *batch, int lane, evo_outcome *outcome) {
    const snakes *all = batch->state;
    outcome->score = all->length[lane] - START_LENGTH;
    outcome->flags = all->flags[lane];
}

static void total_rewards(snake_settings *rules) {
    const double for_gain[] = {rules->farther_reward, 0, rules->nearer_reward};
    rules->for_eating = (float)(rules->survival_bonus + rules->food_reward);
    for (int gain = 0; gain < 3; gain++) {
        double reward = rules->step_reward + for_gain[gain];
        rules->for_moving[0][gain] = (float)(rules->survival_bonus + reward);
        rules->for_moving[1][gain] =
            (float)(rules->survival_bonus + (reward - rules->loop_penalty));
    }
}

static evo_status snake_open(evo_model *model) {
    static const char *const ACTIONS[] = {"straight", "right", "left"};
    snake_settings *rules = model->settings;
    board *b = board_create(rules->width, rules->height, !rules->walls);
    if (!b) return model->fail(EVO_FAILED, "out of memory for the board");
    total_rewards(rules);
    model->data = b;
    model->spec = (evo_game_spec){.actions = MOVES, .action_names = ACTIONS, .can_win = true};
    snake_name_inputs(model);
    int bands = 2 * b->bands + 1 + (rules->observation == SPACE ? b->height + b->width : 0);
    model->state_size = sizeof(snakes) + LANES * (sizeof(body) + bands * sizeof(band) + b->wall);
    return EVO_OK;
}

static void snake_close(evo_model *model) { free(model->data); }

static void snake_copy(evo_batch *to, unsigned lanes, const evo_batch *from, int lane) {
    copy_vectors(to->state, lanes, from->state, lane, sizeof(snakes) / sizeof(vi));
    EVO_EACH_LANE (target, lanes)
        memmove(body_of(to, target), body_of(from, lane), body_size(from->model));
}

static void snake_reseed(evo_batch *batch, int lane, uint64_t key) {
    body_of(batch, lane)->random = evo_random32_of(key);
}

/* The keys name directions on the screen. The one for reversing does nothing. */
static int snake_action_for_keys(const evo_batch *batch, int lane, unsigned keys) {
    static const unsigned KEYS[] = {EVO_KEY_UP, EVO_KEY_RIGHT, EVO_KEY_DOWN, EVO_KEY_LEFT};
    const snakes *all = batch->state;
    for (int move = TURN_RIGHT; move <= TURN_LEFT; move++)
        if (keys & KEYS[turned(all->direction[lane], move)]) return move;
    return STRAIGHT;
}

const evo_game EVO_GAME(snake) = {
    EVO_IN_LANES,
    .name = "snake",
    .summary = "eat and grow without running into yourself; the score is the food eaten",
    .settings = SETTINGS,
    .settings_size = sizeof(snake_settings),
    .open = snake_open,
    .reset = snake_reset,
    .observe = snake_observe,
    .step = snake_step,
    .outcome = snake_outcome,
    .close = snake_close,
    .copy = snake_copy,
    .reseed = snake_reseed,
    .draw = snake_draw,
    .action_for_keys = snake_action_for_keys,
    .frames_per_second = 10,
};
