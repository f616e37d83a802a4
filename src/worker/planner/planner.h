/* Rolling-horizon evolution: evolve sequences of actions on copies of the game, play the best one's
 * first action, and search again from the rest of it. One planner follows one episode at a time.
 *
 *     evo_planner_begin(planner, key);
 *     while (playing) {
 *         EVO_TRY(evo_planner_act(planner, batch, lane));
 *         game->step(batch);
 *     }
 *
 * Only create allocates. The same key and positions give the same plans on any instruction set. */
#pragma once

#include "worker/interface/game.h"
#include "worker/planner/settings.h"

typedef struct evo_planner evo_planner;

/* The model must outlive the planner. Destroy it after a failure too. */
evo_status evo_planner_create(const evo_model *model, const evo_planner_settings *settings,
                              evo_planner **planner);
/* Takes NULL too. */
void evo_planner_destroy(evo_planner *planner);

/* For `EVO_AUTO(evo_planner_pointer) planner = NULL;`. */
typedef evo_planner *evo_planner_pointer;
static inline void evo_planner_pointer_free(evo_planner **planner) {
    evo_planner_destroy(*planner);
}

/* Forgets the last plan. Every random draw of the planner comes from `key`. */
void evo_planner_begin(evo_planner *planner, uint64_t key);

/* Valid until the planner's next call. */
typedef struct evo_plan {
    const double *actions; /* [evo_planner_moves][evo_spec_action_size] */
    double value;          /* the discounted reward, with the prospects or less the loss penalty */
    bool lost;
} evo_plan;

/* Searches from one lane's position, which is taken to be one move after the previous search's. */
evo_status evo_planner_search(evo_planner *planner, const evo_batch *batch, int lane,
                              evo_plan *plan);
/* Sets the lane's action for one frame, after a search unless the last action is still held. */
evo_status evo_planner_act(evo_planner *planner, evo_batch *batch, int lane);
/* The same without a search: the latest plan's first action, as far as the lane's mask allows. */
void evo_planner_follow(const evo_planner *planner, evo_batch *batch, int lane);

/* For a game with discrete actions: a search that also finds out, for every action or option, how
 * much less than the best a plan that starts with it is worth. `regrets` has an item for each,
 * which is EVO_MAX_VALUE for an illegal one. */
evo_status evo_planner_rate(evo_planner *planner, const evo_batch *batch, int lane, evo_plan *plan,
                            float *regrets);

/* Frames simulated since the planner was made, over all plans. */
uint64_t evo_planner_frames(const evo_planner *planner);
