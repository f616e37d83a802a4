/* What a snake perceives: the basic and the space observations. */
#pragma once

#include "snake.h"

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

static void snake_name_inputs(evo_model *model) {
    bool basic = ((const snake_settings *)model->settings)->observation == BASIC;
    model->spec.inputs = basic ? EVO_COUNT(BASIC_INPUTS) : EVO_COUNT(SPACE_INPUTS);
    model->spec.input_names = basic ? BASIC_INPUTS : SPACE_INPUTS;
}

LANE_INLINE vf flag(vmask set) { return vf_select(set, vf_of(1), vf_of(0)); }

/* Returns where the next input goes. */
LANE_INLINE vf *put_heading(vf *input, const snakes *all) {
    for (int direction = 0; direction < DIRECTIONS; direction++)
        *input++ = flag(vi_equal(all->direction, vi_of(direction)));
    return input;
}

/* Where each move leads, and the lanes in which that is safe. */
typedef struct destinations {
    vcell to[MOVES];
    unsigned safe[MOVES];
} destinations;

LANE_INLINE void look_ahead(const evo_batch *batch, destinations *ahead) {
    const snakes *all = batch->state;
    for (int move = 0; move < MOVES; move++)
        ahead->to[move] = beside(batch->model->data, all->head, all->direction + TURNS[move]);
    for (int move = 0; move < MOVES; move++)
        ahead->safe[move] = open_lanes(batch, ahead->to[move].cell);
}

static void observe_basic(evo_batch *batch) {
    const snakes *all = batch->state;
    vf *input = (vf *)batch->observation;
    destinations ahead;
    look_ahead(batch, &ahead);
    for (int move = 0; move < MOVES; move++) *input++ = flag(vmask_of_bits(~ahead.safe[move]));
    input = put_heading(input, all);
    *input++ = flag(vi_less(all->food.x, all->head.x));
    *input++ = flag(vi_less(all->head.x, all->food.x));
    *input++ = flag(vi_less(all->food.y, all->head.y));
    *input = flag(vi_less(all->head.y, all->food.y));
}

/* The lanes in which the open cells beside the head touch by way of the corners ahead. There, the
 * head's last step cut nothing off. */
LANE_INLINE unsigned can_pass_the_head(const evo_batch *batch, const destinations *ahead) {
    const snakes *all = batch->state;
    unsigned straight = ahead->safe[STRAIGHT], apart[MOVES];
    for (int move = TURN_RIGHT; move <= TURN_LEFT; move++) {
        vcell corner = beside(batch->model->data, ahead->to[move], all->direction);
        apart[move] = ahead->safe[move] & ~(straight & open_lanes(batch, corner.cell));
    }
    return ~((straight & (apart[TURN_RIGHT] | apart[TURN_LEFT])) |
             (apart[TURN_RIGHT] & apart[TURN_LEFT]));
}

/* The first inputs of the space observation, for each move. */
typedef struct move_inputs {
    vf danger, nears_food, nearness, share, reaches_tail, reaches_food;
} move_inputs;

/* Corrects the inputs for what one lane's safe moves can reach. Returns whether the open cells are
 * in one piece. Moves into one region share a flood fill. */
static bool flood_moves(const evo_batch *batch, const destinations *ahead, unsigned lane,
                        move_inputs *moves) {
    static const float FLAGS[] = {0, 1}; /* a cast would be compiled to a branch */
    const board *b = batch->model->data;
    const snakes *all = batch->state;
    const body *s = body_of(batch, lane);
    int open_cells = b->cells - all->length[lane] + 1, size = 0;
    band region[MAX_SIDE];
    for (int move = 0; move < MOVES; move++) {
        int cell = ahead->to[move].cell[lane];
        if (!(ahead->safe[move] >> lane & 1)) continue;
        if (!size || !has_cell(region, cell)) {
            flood(b, s->open, cell, region);
            size = count_cells(b, region);
            if (size == open_cells) return true;
        }
        moves[move].share[lane] = (float)size / (float)open_cells;
        moves[move].reaches_tail[lane] = FLAGS[has_cell(region, s->tail)];
        moves[move].reaches_food[lane] = FLAGS[has_cell(region, all->food.cell[lane])];
    }
    return false;
}

/* Most steps need no flood fill: the open cells were in one piece, and still are. */
LANE_INLINE void find_reaches(evo_batch *batch, const destinations *ahead, move_inputs *moves) {
    snakes *all = batch->state;
    unsigned whole = vmask_bits(vi_less(all->unchecked_steps, vi_of(UNKNOWN))) &
                     can_pass_the_head(batch, ahead) & batch->live;
    for (int move = 0; move < MOVES; move++)
        moves[move].share = moves[move].reaches_tail = moves[move].reaches_food =
            flag(vmask_of_bits(ahead->safe[move]));
    EVO_EACH_LANE (lane, batch->live & ~whole)
        whole |= (unsigned)flood_moves(batch, ahead, lane, moves) << lane;
    all->unchecked_steps = vi_select(vmask_of_bits(whole), vi_of(0), all->unchecked_steps);
}

LANE_INLINE void find_runs(const evo_batch *batch, vi runs[MOVES]) {
    const snakes *all = batch->state;
    EVO_EACH_LANE (lane, batch->live) {
        int toward[DIRECTIONS];
        measure_runs(batch->model->data, body_of(batch, lane), all->head.x[lane], all->head.y[lane],
                     toward);
        for (int move = 0; move < MOVES; move++)
            runs[move][lane] = toward[turned(all->direction[lane], move)];
    }
}

static void observe_space(evo_batch *batch) {
    const snake_settings *rules = batch->model->settings;
    const board *b = batch->model->data;
    const snakes *all = batch->state;
    move_inputs *moves = (move_inputs *)batch->observation;
    vi runs[MOVES] = {0};
    destinations ahead;
    find_runs(batch, runs);
    look_ahead(batch, &ahead);
    find_reaches(batch, &ahead, moves);
    for (int move = 0; move < MOVES; move++) {
        moves[move].danger = flag(vmask_of_bits(~ahead.safe[move]));
        moves[move].nears_food =
            flag(vi_less(distance(ahead.to[move], all->food), distance(all->head, all->food)));
        moves[move].nearness = 1 / vf_from_vi(1 + runs[move]);
    }
    vf *input = (vf *)(moves + MOVES);
    *input++ = vf_from_vi(all->length) / (float)b->cells;
    *input++ = vf_from_vi(all->hunger) / (float)(rules->patience * b->cells);
    input = put_heading(input, all);
    *input++ = vf_from_vi(all->head.x & 1);
    *input = vf_from_vi(all->head.y & 1);
}

static void snake_observe(evo_batch *batch) {
    const snake_settings *rules = batch->model->settings;
    (rules->observation == BASIC ? observe_basic : observe_space)(batch);
}
