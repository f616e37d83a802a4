/* Plays a user's table as a game, and trusts nothing that it returns. Plugins, a host program's
 * tables and commands all come through here. */
#pragma once

#include "worker/interface/game.h"

#include <evocade/plugin.h>

#include <math.h>

enum { EVO_USUAL_STEP_LIMIT = 100000, EVO_MAX_STEP_LIMIT = 1000000000 };

#define EVO_STEP_LIMIT_SETTING(owner)                                                              \
    EVO_INT(owner, max_steps, 0, 0, EVO_MAX_STEP_LIMIT,                                            \
            "steps after which an episode is truncated; 0 takes the game's own limit")

#define EVO_FRESH_SETTING(owner)                                                                   \
    EVO_BOOL(owner, fresh, false,                                                                  \
             "make the game anew for each episode, even if the replay check finds no need")

#define EVO_STARTING_SECONDS 60.0 /* that a game may take to start; or the timeout, if longer */

/* The first member of what model->data points to. */
typedef struct evo_user_game {
    const evo_plugin *table; /* NULL if it is a batch game, whose own model is `inner` */
    evo_model inner;
    evo_setup setup;
    const char *label; /* to blame for a crash or a hang; NULL if the code runs elsewhere */
    /* A host program may give these two: see <evocade/train.h>. */
    const char *description;
    int interrupt_signal;
    /* Optional: hears how each episode ended. `error` is NULL if the game played it out. Else it
     * may set EVO_AGAIN, or fail the run; without this hook, any error does that. */
    evo_status (*judge)(struct evo_user_game *user_game, uint64_t seed, const char *error,
                        uint32_t *flags);

    bool short_seeds; /* of 31 bits, which any language's generator takes */
    bool compiled;    /* from a source, so each reset finds a zeroed state, as it must in lanes */
    /* Optional, for a compiled game. It stands in for the table's reset and step. */
    const struct evo_lane_step *lane_step;

    /* Its own. */
    evo_game game;
    size_t state_offset;
    size_t wide_offset, gathered_offset; /* these three are for columns_lanes.c */
    int narrow_columns;
    evo_bytes text;           /* the names, which must outlast a copy of the game */
    const char **names;       /* those of the inputs, and then of the actions */
    const char **kept_inputs; /* the names of the inputs that a trained agent has; or NULL */
    cJSON *kept_text;
    struct evo_user_episode *latest; /* the episode that a fresh game played last */
    bool opened, played, warned;
} evo_user_game;

/* For a game's `open`, once model->data is a user's game with its table and settings. `max_steps`
 * is the configuration's, and is settled. */
evo_status evo_user_game_open(evo_model *model, int *max_steps, bool fresh);
/* Its last part: takes copies of the spec's names, checks the setup's sizes and settles the limit.
 */
evo_status evo_user_game_settle(evo_model *model, int *max_steps);
/* Takes a user's game that was never opened too. */
void evo_user_game_close(evo_user_game *user_game);

/* Closes the game and opens it again, unless it is still new. Unless the model is `fresh`, no batch
 * may hold an episode of it. */
evo_status evo_user_game_renew(const evo_model *model);

/* Whether the game may scale its inputs as their names say, as the Python package's games do. Its
 * `open` sets the layout, and may find there the input names that an agent was trained with. */
static inline bool evo_user_game_scales(const evo_model *model) {
    const evo_user_game *user_game = model->game->from_user ? model->data : NULL;
    return user_game && user_game->description && !user_game->table->layout.inputs &&
           model->spec.input_names;
}
/* A new list, for such a game. */
static inline cJSON *evo_user_game_input_names(const evo_model *model) {
    return cJSON_CreateStringArray(model->spec.input_names, model->spec.inputs);
}
/* Has any model's game scale its inputs as they were for an agent, whose input `names` these are,
 * or refuses if it cannot. A game may also drop a mask that the agent never had, so no batch of
 * the model may exist yet. Takes NULL. */
evo_status evo_user_game_keep_scaling(evo_model *model, const cJSON *names);
/* For a game that scales, and a checkpoint of 0.2.0 whose names are lost. Its `open` finds an empty
 * list of names, and gives the inputs of that version. */
evo_status evo_user_game_scale_by_bounds(evo_model *model);

/* Refuses an agent, whose input `names` these are, if the game scales its inputs otherwise. */
evo_status evo_user_game_refuse_other_scaling(const evo_model *model, const cJSON *names);

/* A game may change how the processor rounds while it loads, with a notice, but not in play. */
void evo_user_game_mend_float_modes(const evo_model *model);
evo_status evo_user_game_refuse_float_modes(const evo_model *model);

static inline bool evo_outcome_is_finite(const evo_outcome *outcome) {
    bool finite = isfinite(outcome->score);
    for (int i = 0; i < EVO_MAX_OBJECTIVES; i++) finite &= isfinite(outcome->objectives[i]) != 0;
    return finite;
}

/* On an evo_user_episode, for either way of keeping a batch. */
evo_status evo_user_game_reset(const evo_model *model, void *state, const evo_episode *episode);
void evo_user_game_outcome(const evo_model *model, const void *state, evo_outcome *outcome);

/* The seed that a user's game is given for an episode. */
uint64_t evo_user_game_seed(const evo_model *model, uint64_t key);
/* Whether a user's game has a struct for each episode. The others' episodes share their state. */
static inline bool evo_user_game_has_own_states(const evo_model *model) {
    return ((const evo_user_game *)model->data)->table && !model->many;
}
/* That struct in one lane. With a `lane_step` it is a copy. */
void *evo_user_game_state(const evo_batch *batch, int lane);
