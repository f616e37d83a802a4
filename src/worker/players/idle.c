/* The baseline that does nothing, as far as that is legal. */
#include "common/choices.h"
#include "worker/interface/player.h"
#include <evocade/lanes.h>

static evo_status idle_create(evo_batch *batch, void **self) {
    *self = batch;
    return EVO_OK;
}

static void idle_destroy(void *self) { (void)self; }

static evo_status idle_assign(void *self, int lane, const evo_assignment *assignment) {
    (void)self, (void)lane, (void)assignment;
    return EVO_OK;
}

static void idle_act(void *self) {
    evo_batch *batch = self;
    const evo_game_spec *spec = &batch->model->spec;
    int size = evo_spec_action_size(spec);
    float action[EVO_MAX_CONTROLS];
    evo_idle_action(spec, NULL, 0, action);
    for (int i = 0; i < size; i++) vf_store(batch->action + i * LANES, vf_of(action[i]));
    if (!spec->masked) return;
    EVO_EACH_LANE (lane, batch->live) {
        evo_idle_action(spec, batch->observation + lane, LANES, action);
        for (int i = 0; i < size; i++) batch->action[i * LANES + lane] = action[i];
    }
}

const evo_player EVO_PER_ISA(evo_player_idle) = {
    .kind = EVO_AGENT_IDLE,
    .create = idle_create,
    .destroy = idle_destroy,
    .assign = idle_assign,
    .act = idle_act,
};
