/* Plays a user's table as a game, and trusts nothing that it returns. Plugins, a host program's
 * tables and commands all come through here. */
#pragma once

#include "worker/plain.h"

#include <evocade/plugin.h>

enum { EVO_USUAL_STEP_LIMIT = 100000, EVO_MAX_STEP_LIMIT = 1000000000 };

#define EVO_STEP_LIMIT_SETTING(owner)                                                              \
    EVO_INT(owner, max_steps, 0, 0, EVO_MAX_STEP_LIMIT,                                            \
            "steps after which an episode is truncated; 0 takes the game's own limit")

/* The first member of what model->data points to. */
typedef struct evo_guest {
    const evo_plugin *table;
    evo_setup setup;
    const char *file; /* to blame for a crash; NULL if the code is not from one */
    /* Optional: hears how each episode ended. `error` is NULL if the game played it out. Else it
     * may set EVO_AGAIN, or fail the run; without this hook, any error does that. */
    evo_status (*judge)(struct evo_guest *guest, uint64_t seed, const char *error, uint32_t *flags);

    bool short_seeds; /* of 31 bits, which any language's generator takes */

    /* Its own. */
    evo_game game;
    size_t state_offset;
    bool opened, warned;
} evo_guest;

/* For a game's `open`, once model->data is a guest with its table and settings. `max_steps` is the
 * configuration's, and is settled. */
evo_status evo_guest_open(evo_model *model, int *max_steps);
/* Takes a guest that was never opened too. */
void evo_guest_close(evo_guest *guest);

/* The seed that a user's game is given for an episode. */
uint64_t evo_guest_seed(const evo_model *model, uint64_t key);
/* The user's own struct in a lane of a guest's batch. */
void *evo_guest_state(const evo_batch *batch, int lane);
