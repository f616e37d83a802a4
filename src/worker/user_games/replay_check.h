/* Finds out whether a user's game is repeatable: whether a seed and the actions fix an episode, in
 * any copy of the game and whatever that has played before. */
#pragma once

#include "worker/interface/game.h"

enum { EVO_MOST_SAMPLES = 8 };

/* Sums over the start of one fixed episode, with random actions. They tell one game from another
 * even if the difference lies in a library or a data file. All are NaN if the episode failed. */
typedef struct evo_sample {
    double steps, rewards, reward_sizes, inputs, input_sizes;
} evo_sample;

typedef struct evo_replay_check {
    /* Given. */
    double budget; /* episodes that a slow game may play; it plays three at least */
    bool strict;   /* play whole episodes, and refuse a game that fails in one */

    /* Found. */
    bool repeatable;
    int episodes;
    evo_sample samples[EVO_MOST_SAMPLES];
    double steps, seconds; /* of a mean episode */
} evo_replay_check;

/* Plays a few episodes twice, the second time in a new copy. Makes the model `fresh` if only then
 * they are the same. Refuses a game that wrongly calls itself deterministic. No batch may hold an
 * episode of the game. */
evo_status evo_check_replay(evo_model *model, evo_replay_check *check);

/* Whether the game still gives these samples, within rounding. A slow one is tried on the first. */
evo_status evo_gives_samples(const evo_model *model, const evo_sample *samples, int count,
                             bool *same);

/* Plays an agent's episode in a new copy of the game. No batch may hold an episode of it. */
evo_status evo_replay_in_new_copy(const evo_model *model, evo_span agent, evo_episode episode,
                                  evo_outcome *outcome);
