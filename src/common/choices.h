/* The discrete choices of one action, and which of their options an observation's mask allows. */
#pragma once

#include "common/game_spec.h"

/* One float of an action. */
typedef struct evo_choice {
    int options; /* 0 for a continuous control */
    int idle, first_output;
    int legal;         /* how many options are; at least one */
    const float *mask; /* NULL if all are legal */
    size_t stride;
} evo_choice;

/* Fills one for each float of an action, and returns how many. They borrow the observation, whose
 * inputs are `stride` apart. With NULL for it, everything is legal. */
int evo_choices_in(const evo_game_spec *spec, const float *observation, size_t stride,
                   evo_choice choices[EVO_MAX_CONTROLS]);

static inline bool evo_choice_allows(const evo_choice *choice, int option) {
    return !choice->mask || choice->mask[option * choice->stride] > EVO_LEGAL_ABOVE;
}

/* The legal option for a uniform `draw` from [0, 1). */
int evo_choice_at_random(const evo_choice *choice, double draw);
/* `option` if it is legal, else the next that is, going round from the last to the first. */
int evo_choice_next_legal(const evo_choice *choice, int option);
/* `option` if it is legal, else the idle one if that is, else the first that is. */
int evo_choice_or_idle(const evo_choice *choice, int option);
/* The first legal option with the largest of a network's `outputs`, which are `stride` apart. */
int evo_choice_largest(const evo_choice *choice, const float *outputs, size_t stride);

/* Applies evo_choice_or_idle to each choice of an action. */
void evo_make_legal(const evo_game_spec *spec, const float *observation, size_t stride,
                    float *action);
/* What the idle baseline does. */
void evo_idle_action(const evo_game_spec *spec, const float *observation, size_t stride,
                     float *action);

/* Refuses options and masks that cannot be played. */
evo_status evo_spec_check_choices(const evo_game_spec *spec);
