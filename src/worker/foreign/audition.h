/* Tries a user's game before a run depends on it. */
#pragma once

#include "worker/game.h"

typedef struct evo_audition {
    int episodes;
    double steps, seconds; /* of a mean episode */
    bool repeatable;       /* the same seeds and actions gave the same episodes again */
} evo_audition;

/* Plays a few episodes with random actions, twice. A game that fails in one, or that gives a value
 * that is not finite, is bad input. */
evo_status evo_audition_game(const evo_model *model, evo_audition *audition);
