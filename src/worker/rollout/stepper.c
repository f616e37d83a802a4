#include "worker/rollout/stepper.h"

#include <math.h>

static void dismiss_player(evo_stepper *stepper) {
    if (stepper->self) stepper->player->destroy(stepper->self);
    stepper->self = NULL;
}

evo_status evo_stepper_start(evo_stepper *stepper, const evo_model *model, evo_span agent,
                             evo_episode episode) {
    evo_batch *batch = &stepper->batch;
    dismiss_player(stepper);
    if (batch->model != model) {
        evo_batch_free(batch);
        EVO_TRY(evo_batch_init(batch, model));
    }
    batch->live = stepper->steps = 0;
    batch->status = EVO_OK;
    stepper->over = true;
    if (agent.size) {
        EVO_TRY(evo_player_find(agent, &stepper->player));
        EVO_TRY(stepper->player->create(batch, &stepper->self));
        EVO_TRY(stepper->player->assign(stepper->self, 0, &(evo_assignment){agent, 1, &episode}));
    }
    model->game->reset(batch, 0, &episode);
    EVO_TRY(batch->status);
    batch->live = 1;
    stepper->over = false;
    model->game->observe(batch);
    return batch->status;
}

evo_status evo_stepper_fill_lanes(evo_stepper *stepper, const evo_episodes *episodes) {
    static const uint32_t RANDOM = EVO_AGENT_RANDOM;
    const evo_span agent = {&RANDOM, sizeof RANDOM};
    evo_batch *batch = &stepper->batch;
    EVO_TRY(evo_player_find(agent, &stepper->player));
    EVO_TRY(stepper->player->create(batch, &stepper->self));
    for (int lane = 1; lane < batch->model->lanes; lane++) {
        evo_episode episode = evo_episode_at(episodes, lane);
        EVO_TRY(
            stepper->player->assign(stepper->self, lane, &(evo_assignment){agent, 1, &episode}));
        batch->model->game->reset(batch, lane, &episode);
        EVO_TRY(batch->status);
        batch->live |= 1U << lane;
    }
    batch->model->game->observe(batch);
    return batch->status;
}

evo_status evo_stepper_step(evo_stepper *stepper, const float *action) {
    evo_batch *batch = &stepper->batch;
    const evo_model *model = batch->model;
    if (!action || batch->live > 1) stepper->player->act(stepper->self);
    for (int i = 0; action && i < evo_spec_action_size(&model->spec); i++)
        batch->action[i * model->lanes] = action[i];
    EVO_TRY(batch->status);
    unsigned ended = model->game->step(batch);
    stepper->over = ended & 1;
    batch->live = (batch->live & ~ended) | 1;
    stepper->steps++;
    EVO_TRY(batch->status);
    model->game->observe(batch);
    return batch->status;
}

evo_outcome evo_stepper_outcome(const evo_stepper *stepper) {
    evo_outcome outcome = {0};
    stepper->batch.model->game->outcome(&stepper->batch, 0, &outcome);
    outcome.steps = stepper->steps;
    return outcome;
}

evo_status evo_draw_lane_unchecked(const evo_batch *batch, int lane, evo_scene *scene) {
    const evo_model *model = batch->model;
    scene->width = scene->height = 0;
    scene->count = 0;
    if (!model->game->draw)
        return evo_fail(EVO_BAD_INPUT, "the game %s draws nothing, so there is nothing to see",
                        evo_model_title(model));
    model->game->draw(batch, lane, scene);
    return EVO_OK;
}

evo_status evo_check_scene_size(const evo_batch *batch, const evo_scene *scene) {
    if (scene->width > 0 && scene->height > 0 && isfinite(scene->width + scene->height))
        return EVO_OK;
    return evo_fail(EVO_BAD_INPUT,
                    "the scene of the game %s is %g wide and %g high; in its draw, set "
                    "scene->width and scene->height to finite numbers above 0",
                    evo_model_title(batch->model), scene->width, scene->height);
}

evo_status evo_draw_lane(const evo_batch *batch, int lane, evo_scene *scene) {
    EVO_TRY(evo_draw_lane_unchecked(batch, lane, scene));
    return evo_check_scene_size(batch, scene);
}

evo_status evo_stepper_draw(const evo_stepper *stepper, evo_scene *scene) {
    return evo_draw_lane(&stepper->batch, 0, scene);
}

void evo_stepper_free(evo_stepper *stepper) {
    dismiss_player(stepper);
    evo_batch_free(&stepper->batch);
}
