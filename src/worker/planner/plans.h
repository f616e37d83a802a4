/* Making and changing plans. A plan is [moves][width] doubles: an action for each move. */
#pragma once

#include "common/random.h"
#include "worker/interface/game.h"

typedef struct evo_plan_form {
    const evo_game_spec *spec;
    int moves, width;
    double mutation_rate;
} evo_plan_form;

static inline size_t evo_plan_size(const evo_plan_form *form) {
    return (size_t)form->moves * form->width;
}

/* How many plans that hold one action throughout are worth trying. */
int evo_plan_constants(const evo_plan_form *form);
/* Number 0 does nothing. */
void evo_plan_hold(const evo_plan_form *form, int constant, double *plan);
/* A few runs of one action each, since actions drawn frame by frame would cancel out. */
void evo_plan_draw(const evo_plan_form *form, double *plan, evo_random *random);
/* Drops the first move, and repeats the last. */
void evo_plan_advance(const evo_plan_form *form, double *plan);
/* A plan cannot know the masks ahead, so an illegal move in a lane's action becomes the next legal
 * one. Falling back on the idle action would leave most plans of a game with few legal moves alike.
 */
void evo_plan_make_legal(const evo_batch *batch, int lane);
/* An evo_problem's `mutate`, for an evo_plan_form. */
void evo_plan_mutate(void *form, double *plan, evo_random *random);

/* CMA-ES needs a smooth space, so it searches over signals: for each move, the outputs of a network
 * that would choose it (see spec.h). */
void evo_plan_to_signals(const evo_plan_form *form, const double *plan, double *signals);
void evo_plan_from_signals(const evo_plan_form *form, const double *signals, double *plan);
