/* What a snake perceives: the basic and the space observations. */
#include "worker/games/snake/snake.h"

#define HEADINGS "heading up", "heading right", "heading down", "heading left"
#define OF_MOVE(move)                                                                              \
    move ": danger", move ": nears food", move ": 1 / free run", move ": share reachable",         \
        move ": reaches tail", move ": reaches food"

static const char *const BASIC_INPUTS[] = {"danger straight", "danger right", "danger left",
                                           HEADINGS,          "food left",    "food right",
                                           "food above",      "food below"};
static const char *const SPACE_INPUTS[] = {
    OF_MOVE("straight"), OF_MOVE("right"), OF_MOVE("left"), "length", "hunger", HEADINGS,
    "odd column",        "odd row"};

void EVO_PER_ISA(evo_snake_name_inputs)(evo_model *model) {
    bool basic = ((const snake_settings *)model->settings)->observation == BASIC;
    model->shape.inputs = basic ? EVO_COUNT(BASIC_INPUTS) : EVO_COUNT(SPACE_INPUTS);
    model->shape.input_names = basic ? BASIC_INPUTS : SPACE_INPUTS;
}

/* Fills the inputs in order. */
typedef struct inputs {
    float *next;
    int stride;
} inputs;

static inline void put(inputs *in, float value) {
    *in->next = value;
    in->next += in->stride;
}

/* A cast would be compiled to a branch, which is hard to predict. */
static inline float flag(bool set) {
    static const float VALUES[] = {0, 1};
    return VALUES[set];
}

static inline void put_flag(inputs *in, bool set) { put(in, flag(set)); }

static inline void put_heading(inputs *in, const snake *s) {
    for (int direction = 0; direction < DIRECTIONS; direction++)
        put_flag(in, s->direction == direction);
}

static void observe_basic(const board *b, const snake *s, inputs in) {
    const place *head = &b->places[s->head], *food = &b->places[s->food];
    for (int move = 0; move < MOVES; move++)
        put_flag(&in, !has_cell(s->open, head->next[turned(s->direction, move)]));
    put_heading(&in, s);
    put_flag(&in, food->x < head->x);
    put_flag(&in, food->x > head->x);
    put_flag(&in, food->y < head->y);
    put_flag(&in, food->y > head->y);
}

/* Whether the open cells beside the head touch by way of the corners ahead. If so, the head's last
 * step cut nothing off. */
static inline bool can_pass_the_head(const board *b, const snake *s) {
    const uint16_t *next = b->places[s->head].next;
    int ahead = has_cell(s->open, next[s->direction]), pieces = ahead;
    for (int move = TURN_RIGHT; move <= TURN_LEFT; move++) {
        int side = next[turned(s->direction, move)], corner = b->places[side].next[s->direction];
        pieces += has_cell(s->open, side) & ~(ahead & has_cell(s->open, corner));
    }
    return pieces <= 1;
}

typedef struct reach {
    float share, tail, food;
} reach;

/* What each move can reach. Most steps need no flood fill, and moves into one region share one. */
static inline void explore(const board *b, snake *s, reach reaches[MOVES]) {
    static const reach NOTHING_OR_ALL[] = {{0, 0, 0}, {1, 1, 1}};
    bool whole = (s->after_whole == s->steps) & can_pass_the_head(b, s);
    int open_cells = b->cells - s->length + 1, size = 0;
    band region[MAX_SIDE];
    for (int move = 0; move < MOVES; move++) {
        int cell = b->places[s->head].next[turned(s->direction, move)];
        reaches[move] = NOTHING_OR_ALL[has_cell(s->open, cell)];
        if (whole || !has_cell(s->open, cell)) continue;
        if (!size || !has_cell(region, cell)) {
            flood(b, s->open, cell, region);
            size = count_cells(b, region);
            whole = size == open_cells;
        }
        reaches[move] = (reach){(float)size / (float)open_cells, flag(has_cell(region, s->tail)),
                                flag(has_cell(region, s->food))};
    }
    if (whole) s->after_whole = s->steps + 1;
}

static void observe_space(const snake_settings *rules, const board *b, snake *s, inputs in) {
    const place *head = &b->places[s->head];
    int distance = distance_to_food(b, s, s->head), runs[DIRECTIONS];
    measure_runs(b, s, runs);
    reach reaches[MOVES];
    explore(b, s, reaches);
    for (int move = 0; move < MOVES; move++) {
        int direction = turned(s->direction, move), cell = head->next[direction];
        put_flag(&in, !has_cell(s->open, cell));
        put_flag(&in, distance_to_food(b, s, cell) < distance);
        put(&in, 1 / (float)(1 + runs[direction]));
        put(&in, reaches[move].share);
        put(&in, reaches[move].tail);
        put(&in, reaches[move].food);
    }
    put(&in, (float)s->length / (float)b->cells);
    put(&in, (float)s->hunger / (float)(rules->patience * b->cells));
    put_heading(&in, s);
    put_flag(&in, head->x & 1);
    put_flag(&in, head->y & 1);
}

void EVO_PER_ISA(evo_snake_observe)(const evo_model *model, void *state, float *input, int stride) {
    const snake_settings *rules = model->settings;
    if (rules->observation == BASIC)
        observe_basic(model->data, state, (inputs){input, stride});
    else
        observe_space(rules, model->data, state, (inputs){input, stride});
}
