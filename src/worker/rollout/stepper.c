#include "worker/rollout/stepper.h"

static void dismiss_player(evo_match *match) {
    if (match->self) match->player->destroy(match->self);
    match->self = NULL;
}

evo_status evo_match_start(evo_match *match, const evo_model *model, evo_span agent,
                           evo_episode episode) {
    evo_batch *batch = &match->batch;
    dismiss_player(match);
    if (batch->model != model) {
        evo_batch_free(batch);
        EVO_TRY(evo_batch_init(batch, model));
    }
    batch->live = match->steps = 0;
    batch->status = EVO_OK;
    match->over = true;
    if (agent.size) {
        EVO_TRY(evo_player_find(agent, &match->player));
        EVO_TRY(match->player->create(batch, &match->self));
        EVO_TRY(match->player->assign(match->self, 0, &(evo_assignment){agent, 1, &episode}));
    }
    model->game->reset(batch, 0, &episode);
    EVO_TRY(batch->status);
    batch->live = 1;
    match->over = false;
    model->game->observe(batch);
    return batch->status;
}

evo_status evo_match_step(evo_match *match, const float *action) {
    evo_batch *batch = &match->batch;
    const evo_model *model = batch->model;
    if (!action) match->player->act(match->self);
    for (int i = 0; action && i < evo_shape_action_size(&model->shape); i++)
        batch->action[i * model->lanes] = action[i];
    EVO_TRY(batch->status);
    match->over = model->game->step(batch) & 1;
    match->steps++;
    EVO_TRY(batch->status);
    model->game->observe(batch);
    return batch->status;
}

evo_outcome evo_match_outcome(const evo_match *match) {
    evo_outcome outcome = {0};
    match->batch.model->game->outcome(&match->batch, 0, &outcome);
    outcome.steps = match->steps;
    return outcome;
}

evo_status evo_match_draw(const evo_match *match, evo_scene *scene) {
    const evo_game *game = match->batch.model->game;
    scene->width = scene->height = 0;
    scene->count = 0;
    if (game->draw) game->draw(&match->batch, 0, scene);
    if (scene->width > 0 && scene->height > 0) return EVO_OK;
    return evo_fail(EVO_BAD_INPUT, "the game %s draws nothing, so there is nothing to see",
                    evo_model_title(match->batch.model));
}

void evo_match_free(evo_match *match) {
    dismiss_player(match);
    evo_batch_free(&match->batch);
}
