#include "worker/rollout/actor.h"

#include <math.h>

evo_status evo_actor_start(evo_actor *actor, const evo_game_spec *spec, evo_span agent) {
    actor->agent = agent;
    actor->model.lanes = evo_isa_current()->lanes;
    actor->model.spec = *spec;
    EVO_TRY(evo_batch_init(&actor->batch, &actor->model));
    EVO_TRY(evo_player_find(agent, &actor->player));
    EVO_TRY(actor->player->create(&actor->batch, &actor->self));
    return evo_actor_reset(actor);
}

void evo_actor_free(evo_actor *actor) {
    if (actor->self) actor->player->destroy(actor->self);
    evo_batch_free(&actor->batch);
}

evo_status evo_actor_reset(evo_actor *actor) {
    actor->batch.live = 0;
    EVO_TRY(actor->player->assign(actor->self, 0,
                                  &(evo_assignment){actor->agent, 1, &(evo_episode){0}}));
    actor->batch.live = 1;
    return EVO_OK;
}

void evo_actor_act(evo_actor *actor, const float *observation, float *action) {
    const evo_model *model = &actor->model;
    for (int i = 0; i < model->spec.inputs; i++) {
        float x = isnan(observation[i]) ? 0 : observation[i];
        actor->batch.observation[i * model->lanes] =
            EVO_MAX(EVO_MIN(x, EVO_MAX_VALUE), -EVO_MAX_VALUE);
    }
    actor->player->act(actor->self);
    for (int i = 0; i < evo_spec_action_size(&model->spec); i++)
        action[i] = actor->batch.action[i * model->lanes];
}
