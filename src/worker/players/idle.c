/* The baseline that does nothing. */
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
    for (int i = 0; i < evo_spec_action_size(spec); i++) {
        const evo_control *control = &spec->control[i];
        float action =
            spec->actions ? (float)spec->idle_action : (control->low + control->high) / 2;
        vf_store(batch->action + i * LANES, vf_of(action));
    }
}

const evo_player EVO_PER_ISA(evo_player_idle) = {
    .kind = EVO_AGENT_IDLE,
    .create = idle_create,
    .destroy = idle_destroy,
    .assign = idle_assign,
    .act = idle_act,
};
