/* One episode of a user's game, and what becomes of it when the game misbehaves. */
#pragma once

#include "worker/user_games/user_game.h"

/* A lane's state. The user's own follows it. */
typedef struct evo_course {
    uint64_t seed;
    double rewards;
    int steps;
    uint32_t flags;
    bool used;
    float observation[];
} evo_course;

static inline void *evo_course_state(const evo_guest *guest, const evo_course *played) {
    return (char *)played + guest->state_offset;
}

/* Sets the error's text, and the first time tells the user. `what` is such as "an input that is
 * NaN". */
void evo_course_blame(const evo_model *model, const evo_course *played, const char *what);
/* Breaks the episode off, and fails unless the guest's judge lets the run go on. */
evo_status evo_course_take_error(const evo_model *model, evo_course *played, const char *error);
/* Clamps the inputs. Returns false, and breaks the episode off, if a number is past saving. */
bool evo_course_take_numbers(const evo_model *model, evo_course *played, float reward);
/* After the last turn of an episode that was played out. */
evo_status evo_course_end(const evo_model *model, evo_course *played, const evo_turn *turn);

/* A game's two entries that run at every step: user_game_lanes.c. */
typedef struct evo_guest_kernels {
    void (*observe)(evo_batch *batch);
    unsigned (*step)(evo_batch *batch);
} evo_guest_kernels;
