/* Snake: eat, grow, and do not run into yourself. */
#include "worker/games/snake/snake.h"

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

static void place_food(const board *b, snake *s) {
    flip_cell(s->open, s->tail);
    s->food = nth_cell(s->open, (int)evo_dice_below(&s->dice, b->cells - s->length));
    flip_cell(s->open, s->tail);
    s->hunger = 0;
    memset(visited(b, s), 0, b->bands * sizeof(band));
}

static evo_status snake_reset(const evo_model *model, void *state, const evo_episode *episode) {
    const board *b = model->data;
    snake *s = state;
    *s = (snake){.dice = evo_dice_of(episode->key), .length = START_LENGTH, .after_whole = -1};
    memcpy(s->open, b->all, b->bands * sizeof(band));
    memset(rows(b, s), 0, (b->height + b->width) * sizeof(band));
    s->head = s->tail = cell_at(b, b->width / 2, b->height / 2);
    s->direction = (int)evo_dice_below(&s->dice, DIRECTIONS);
    /* The body trails behind the head, and bends if a very small board's wall is in the way. */
    for (int i = 1, back = s->direction ^ 2; i < START_LENGTH; i++) {
        toggle(b, s, s->tail);
        while (b->places[s->tail].next[back] == b->wall) back = turned(back, TURN_RIGHT);
        s->tail = b->places[s->tail].next[back];
        onward(b, s)[s->tail] = back ^ 2;
    }
    place_food(b, s);
    return EVO_OK;
}

static double eat(const snake_settings *rules, const board *b, snake *s) {
    if (++s->length == b->cells)
        s->flags = EVO_WON;
    else
        place_food(b, s);
    return rules->food_reward;
}

static double crawl(const snake_settings *rules, const board *b, snake *s, int from) {
    s->tail = b->places[s->tail].next[onward(b, s)[s->tail]];
    toggle(b, s, s->tail);
    s->hunger++;

    int gain = distance_to_food(b, s, from) - distance_to_food(b, s, s->head);
    const double by_gain[] = {rules->farther_reward, 0, rules->nearer_reward};
    double reward = rules->step_reward + by_gain[1 + (gain > 0) - (gain < 0)];
    if (rules->loop_penalty != 0) {
        if (has_cell(visited(b, s), s->head)) reward -= rules->loop_penalty;
        add_cell(visited(b, s), s->head);
    }
    return reward;
}

static evo_status snake_step(const evo_model *model, void *state, const float *action,
                             float *reward, bool *over) {
    const snake_settings *rules = model->settings;
    const board *b = model->data;
    snake *s = state;
    int from = s->head, direction = turned(s->direction, (int)*action);
    int to = b->places[from].next[direction];
    if (s->flags || !has_cell(s->open, to)) {
        *reward = (float)rules->death_reward;
        *over = true;
        return EVO_OK;
    }

    onward(b, s)[from] = s->direction = direction;
    s->head = to;
    toggle(b, s, to);
    *reward = (float)(rules->survival_bonus +
                      (to == s->food ? eat(rules, b, s) : crawl(rules, b, s, from)));
    bool out_of_time = ++s->steps == rules->max_steps || s->hunger == rules->patience * b->cells;
    if (out_of_time && !s->flags) s->flags = EVO_TRUNCATED;
    *over = s->flags != 0;
    return EVO_OK;
}

static void snake_outcome(const evo_model *model, const void *state, evo_outcome *outcome) {
    (void)model;
    const snake *s = state;
    outcome->score = s->length - START_LENGTH;
    outcome->flags = s->flags;
}

static evo_status snake_open(evo_model *model) {
    static const char *const ACTIONS[] = {"straight", "right", "left"};
    static const evo_plain_rules RULES = {snake_reset, EVO_PER_ISA(evo_snake_observe), snake_step,
                                          snake_outcome};
    const snake_settings *rules = model->settings;
    board *b;
    EVO_TRY(board_create(rules->width, rules->height, !rules->walls, &b));
    model->data = b;
    model->shape = (evo_game_shape){.actions = MOVES, .action_names = ACTIONS, .can_win = true};
    EVO_PER_ISA(evo_snake_name_inputs)(model);
    evo_plain_adopt(model, &RULES, snake_size(b));
    return EVO_OK;
}

static void snake_close(evo_model *model) { free(model->data); }

static void snake_reseed(evo_batch *batch, int lane, uint64_t key) {
    snake *s = evo_plain_state(batch, lane);
    s->dice = evo_dice_of(key);
}

/* The keys name directions on the screen. The one for reversing does nothing. */
static int snake_action_for_keys(const evo_batch *batch, int lane, unsigned keys) {
    static const unsigned KEYS[] = {EVO_KEY_UP, EVO_KEY_RIGHT, EVO_KEY_DOWN, EVO_KEY_LEFT};
    const snake *s = evo_plain_state(batch, lane);
    for (int move = TURN_RIGHT; move <= TURN_LEFT; move++)
        if (keys & KEYS[turned(s->direction, move)]) return move;
    return STRAIGHT;
}

const evo_game EVO_PER_ISA(evo_game_snake) = {
    .name = "snake",
    .summary = "eat and grow without running into yourself; the score is the food eaten",
    .settings = SETTINGS,
    .settings_size = sizeof(snake_settings),
    .open = snake_open,
    EVO_PLAIN_GAME,
    .close = snake_close,
    .copy = evo_plain_copy,
    .reseed = snake_reseed,
    .draw = EVO_PER_ISA(evo_snake_draw),
    .action_for_keys = snake_action_for_keys,
    .frames_per_second = 10,
};
