/* One episode in one lane, played a step at a time by an agent or by the caller. */
#pragma once

#include "worker/interface/player.h"

/* A zeroed stepper is ready to start. It must stay in place from then on. */
typedef struct evo_stepper {
    evo_batch batch; /* lane 0's observation is always up to date */
    const evo_player *player;
    void *self;
    uint32_t steps;
    bool over;
} evo_stepper;

/* Starts afresh. The model and the agent outlive the stepper; with an empty agent the caller plays.
 */
evo_status evo_stepper_start(evo_stepper *stepper, const evo_model *model, evo_span agent,
                             evo_episode episode);
/* Just after a start without an agent: the random baseline plays these episodes in the other lanes,
 * which must make no difference to lane 0. */
evo_status evo_stepper_fill_lanes(evo_stepper *stepper, const evo_episodes *episodes);
/* Plays `action`, or with NULL the agent's. */
evo_status evo_stepper_step(evo_stepper *stepper, const float *action);
/* The outcome so far. */
evo_outcome evo_stepper_outcome(const evo_stepper *stepper);
/* Replaces what `scene` holds. A game that cannot draw, or sets no size, is refused. */
evo_status evo_stepper_draw(const evo_stepper *stepper, evo_scene *scene);
/* The same for any lane of a batch. */
evo_status evo_draw_lane(const evo_batch *batch, int lane, evo_scene *scene);
/* Its two halves, for a view that works out a missing size between them. */
evo_status evo_draw_lane_unchecked(const evo_batch *batch, int lane, evo_scene *scene);
evo_status evo_check_scene_size(const evo_batch *batch, const evo_scene *scene);
void evo_stepper_free(evo_stepper *stepper);
