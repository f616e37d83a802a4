#include "worker/interface/plain.h"

void evo_plain_adopt(evo_model *model, const evo_plain_rules *rules, size_t state_size) {
    enum { ALIGNMENT = 64 };
    model->plain = rules;
    model->state_size = (state_size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT * model->lanes;
}

void evo_plain_reset(evo_batch *batch, int lane, const evo_episode *episode) {
    const evo_model *model = batch->model;
    if (batch->status == EVO_OK)
        batch->status = model->plain->reset(model, evo_plain_state(batch, lane), episode);
}

void evo_plain_observe(evo_batch *batch) {
    const evo_model *model = batch->model;
    EVO_EACH_LANE (lane, batch->live)
        model->plain->observe(model, evo_plain_state(batch, lane), batch->observation + lane,
                              model->lanes);
}

unsigned evo_plain_step(evo_batch *batch) {
    const evo_model *model = batch->model;
    int action_size = evo_spec_action_size(&model->spec);
    unsigned ended = 0;
    EVO_EACH_LANE (lane, batch->live) {
        float action[EVO_MAX_CONTROLS];
        for (int i = 0; i < action_size; i++) action[i] = batch->action[i * model->lanes + lane];
        bool over = false;
        batch->status = model->plain->step(model, evo_plain_state(batch, lane), action,
                                           &batch->reward[lane], &over);
        if (batch->status != EVO_OK) return batch->live;
        ended |= (unsigned)over << lane;
    }
    return ended;
}

void evo_plain_outcome(const evo_batch *batch, int lane, evo_outcome *outcome) {
    batch->model->plain->outcome(batch->model, evo_plain_state(batch, lane), outcome);
}

void evo_plain_copy(evo_batch *to, unsigned lanes, const evo_batch *from, int lane) {
    EVO_EACH_LANE (target, lanes)
        memmove(evo_plain_state(to, target), evo_plain_state(from, lane),
                evo_plain_size(from->model));
}
