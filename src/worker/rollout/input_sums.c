#include "worker/rollout/input_sums.h"

#include "common/normaliser.h"

EVO_ISA_DECLARE(evo_input_sum_kernels, evo_input_sum_lanes);

static size_t values_in_lane(const evo_model *model) {
    return (size_t)EVO_INPUT_SUMS * model->spec.inputs;
}

evo_status evo_input_sums_start(evo_input_sums *sums, const evo_model *model, int lane) {
    if (!sums->values) EVO_TRY(EVO_NEW(sums->values, values_in_lane(model) * model->lanes));
    sums->observed |= 1U << lane;
    sums->unseen |= 1U << lane;
    return EVO_OK;
}

evo_status evo_input_sums_move(evo_input_sums *sums, const evo_model *model, int lane,
                               evo_input_sums *from, int from_lane) {
    EVO_TRY(evo_input_sums_start(sums, model, lane));
    for (size_t i = 0; i < values_in_lane(model); i++)
        sums->values[i * model->lanes + lane] = from->values[i * model->lanes + from_lane];
    if (!(from->unseen >> from_lane & 1)) sums->unseen &= ~(1U << lane);
    from->observed &= ~(1U << from_lane);
    return EVO_OK;
}

void evo_input_sums_add(evo_input_sums *sums, const evo_batch *batch) {
    EVO_ISA_PICK(evo_input_sum_lanes)->add(sums->values, batch, sums->unseen);
    sums->unseen = 0;
}

evo_status evo_input_sums_end(evo_input_sums *sums, const evo_model *model, int lane,
                              uint32_t steps, evo_bytes *trace) {
    size_t count = values_in_lane(model);
    float *written;
    EVO_TRY(evo_bytes_extend(trace, evo_input_sums_size(model->spec.inputs), &written));
    for (size_t i = 0; i < count; i++) written[i] = sums->values[i * model->lanes + lane];
    written[count] = (float)steps;
    sums->observed &= ~(1U << lane);
    return EVO_OK;
}
