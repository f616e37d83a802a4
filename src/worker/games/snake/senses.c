/* What a snake perceives: the basic and the space observations. */
#include "worker/games/snake/snake.h"

#define HEADINGS "heading up", "heading right", "heading down", "heading left"
#define OF_MOVE(move)                                                                              \
    move ": danger", move ": nears food", move ": 1 / free run", move ": share reachable",         \
        move ": reaches tail", move ": reaches food"

static const char *const BASIC_INPUTS[] = {
    "danger straight", "danger right", "danger left", HEADINGS,
    "food left",       "food right",   "food above",  "food below"};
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

/* Takes an int, since compilers turn a bool into a float by a branch. */
static inline void put_flag(inputs *in, int flag) {
    static const float VALUES[] = {0, 1};
    put(in, VALUES[flag]);
}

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

static void observe_space(const snake_settings *rules, const board *b, const snake *s, inputs in) {
    const place *head = &b->places[s->head];
    int distance = distance_to_food(b, s, s->head);
    band region[MAX_SIDE];
    float share = 0;
    for (int move = 0; move < MOVES; move++) {
        int direction = turned(s->direction, move), cell = head->next[direction];
        bool safe = has_cell(s->open, cell);
        /* Moves into one region share its flood fill. */
        if (safe && (share == 0 || !has_cell(region, cell))) {
            flood(b, s->open, cell, region);
            share = (float)count_cells(b, region) / (float)(b->cells - s->length + 1);
        }
        put_flag(&in, !safe);
        put_flag(&in, cell != b->wall && distance_to_food(b, s, cell) < distance);
        put(&in, 1 / (float)(1 + free_run(b, s, direction)));
        put(&in, safe ? share : 0);
        put_flag(&in, safe && has_cell(region, s->tail));
        put_flag(&in, safe && has_cell(region, s->food));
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
