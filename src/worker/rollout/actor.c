#include "worker/rollout/actor.h"

#include <math.h>

evo_status evo_solo_start(evo_solo *solo, const evo_game_shape *shape, evo_span agent) {
    solo->agent = agent;
    solo->model.lanes = evo_isa_current()->lanes;
    solo->model.shape = *shape;
    EVO_TRY(evo_batch_init(&solo->batch, &solo->model));
    EVO_TRY(evo_player_find(agent, &solo->player));
    EVO_TRY(solo->player->create(&solo->batch, &solo->self));
    return evo_solo_reset(solo);
}

void evo_solo_free(evo_solo *solo) {
    if (solo->self) solo->player->destroy(solo->self);
    evo_batch_free(&solo->batch);
}

evo_status evo_solo_reset(evo_solo *solo) {
    solo->batch.live = 0;
    EVO_TRY(
        solo->player->assign(solo->self, 0, &(evo_assignment){solo->agent, 1, &(evo_episode){0}}));
    solo->batch.live = 1;
    return EVO_OK;
}

void evo_solo_act(evo_solo *solo, const float *observation, float *action) {
    const evo_model *model = &solo->model;
    for (int i = 0; i < model->shape.inputs; i++) {
        float x = isnan(observation[i]) ? 0 : observation[i];
        solo->batch.observation[i * model->lanes] =
            EVO_MAX(EVO_MIN(x, EVO_MAX_VALUE), -EVO_MAX_VALUE);
    }
    solo->player->act(solo->self);
    for (int i = 0; i < evo_shape_action_size(&model->shape); i++)
        action[i] = solo->batch.action[i * model->lanes];
}
