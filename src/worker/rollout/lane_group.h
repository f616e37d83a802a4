/* A lane group is a batch and the player that acts in its lanes. All of its agents are of one kind.
 */
#pragma once

#include "worker/interface/player.h"
#include "worker/rollout/input_sums.h"
#include "worker/rollout/running_job.h"

typedef struct evo_lane_episode {
    evo_running_job *job;
    uint32_t episode;
    uint64_t first_tick;
} evo_lane_episode;

typedef struct evo_lane_group {
    evo_batch batch;
    const evo_player *player;
    void *self;
    bool sum_rewards;
    uint64_t tick;
    unsigned traced; /* lanes whose job wants traces */
    evo_input_sums inputs;
    evo_lane_episode playing[EVO_MAX_LANES];
    double rewards[EVO_MAX_LANES];
} evo_lane_group;

static inline evo_lane_group *evo_lane_group_of(evo_batch *batch) {
    return (evo_lane_group *)batch;
}

/* Forgets the player and every episode. */
void evo_lane_group_clear(evo_lane_group *group);
void evo_lane_group_free(evo_lane_group *group);

static inline bool evo_lane_group_is_slow(const evo_lane_group *group) {
    return evo_model_plays_singly(group->batch.model) || group->player->slow;
}

static inline bool evo_lane_group_fills_cache(const evo_lane_group *group) {
    return group->batch.live && group->player->fills_cache &&
           group->player->fills_cache(group->self);
}

static inline unsigned evo_lane_group_free_lanes(const evo_lane_group *group) {
    return ~group->batch.live & ((1U << group->batch.model->lanes) - 1);
}

/* Says whether the group can take the agent now, and changes its player if it is empty. */
evo_status evo_lane_group_admit(evo_lane_group *group, evo_span agent, bool *admitted);
/* Starts an admitted job's nth episode in a free lane. */
evo_status evo_lane_group_begin(evo_lane_group *group, int lane, evo_running_job *job, uint32_t n);
/* Goes on in a free lane with an admitted episode of another group, which then has a free lane.
 * Needs a game with `copy` and a player with `take_over`, and neither group in the middle of a
 * step.
 */
evo_status evo_lane_group_take_over(evo_lane_group *group, int lane, evo_lane_group *from,
                                    int from_lane);

/* Plays a step in two groups, of which one may be empty, and gives the lanes that it ended. */
evo_status evo_lane_groups_step(evo_lane_group pair[2], unsigned ended[2]);
/* The same for any number, in one call of the game. Lists the `stepped_count` that were not empty.
 */
evo_status evo_lane_groups_step_together(evo_lane_group *groups, int count, evo_batch **stepped,
                                         unsigned *ended, int *stepped_count);
/* Writes an ended lane's outcome and frees it; or starts it afresh if the game asks for that. */
evo_status evo_lane_group_end(evo_lane_group *group, int lane);
