/* A player chooses the actions of one batch for one kind of agent. players/NAME.c defines
 * `const evo_player EVO_PER_ISA(evo_player_NAME)`, and the build registers it. */
#pragma once

#include "worker/interface/game.h"

/* An agent about to play an episode. */
typedef struct evo_assignment {
    evo_span agent; /* stays in place until the lane's episode ends */
    /* Never 0. Assignments with one serial have one agent, so its set-up can be kept. */
    uint64_t serial;
    const evo_episode *episode;
} evo_assignment;

typedef struct evo_player {
    evo_agent_kind kind;
    bool slow; /* as for a slow game */

    /* `batch` outlives the player. A network needs only its model's spec and lanes. */
    evo_status (*create)(evo_batch *batch, void **self);
    /* Takes a half-made player too. */
    void (*destroy)(void *self);
    /* Checks the agent, and starts it afresh in a lane that is not live. */
    evo_status (*assign)(void *self, int lane, const evo_assignment *assignment);
    /* Sets the batch's actions from its observations. */
    void (*act)(void *self);

    /* The rest is optional. */

    /* As `act` on each of two players, where that is faster than one after the other. */
    void (*act_in_pair)(void *self, void *other);
    /* Whether its live lanes' data would push another batch's out of the first cache, if they took
     * turns. */
    bool (*fills_cache)(const void *self);
    /* Whether the agent can share the batch with the live lanes' agents. If not, it waits. */
    bool (*fits)(const void *self, evo_span agent);
    /* As `assign`, for an agent that goes on from a lane of another such player. Only with this may
     * an episode change batches. */
    evo_status (*take_over)(void *self, int lane, const evo_assignment *assignment,
                            const void *other, int other_lane);
    /* After each step, appends to the trace of each live lane's episode. `ended` is the step's. */
    evo_status (*record_transition)(void *self, unsigned ended, evo_bytes *const traces[]);
} evo_player;

evo_status evo_player_find(evo_span agent, const evo_player **player);
