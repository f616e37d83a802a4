#include "common/normaliser.h"
#include "worker/rollout/input_sums.h"

#include <evocade/lane_copy.h>

/* An input at its limit may mean "nothing in sight", so it counts as the episode's first value. */
LANE_INLINE vf or_else(vf x, vf other) {
    return vf_select(vf_less(vf_abs(x), vf_of(EVO_MAX_VALUE)), x, other);
}

static void add(float *sums, const evo_batch *batch, unsigned starting) {
    size_t n = batch->model->spec.inputs;
    const vf *observation = (const vf *)batch->observation;
    vf *first = (vf *)sums + EVO_FIRST_VALUE * n, *sum = (vf *)sums + EVO_SUM * n,
       *squares = (vf *)sums + EVO_SUM_OF_SQUARES * n, *low = (vf *)sums + EVO_LOWEST * n,
       *high = (vf *)sums + EVO_HIGHEST * n;
    if (starting) clear_vectors(sums, starting, EVO_INPUT_SUMS * n);
    for (size_t i = 0; starting && i < n; i++) {
        vmask chosen = vmask_of_bits(starting);
        first[i] = vf_select(chosen, or_else(observation[i], vf_of(0)), first[i]);
        low[i] = vf_select(chosen, first[i], low[i]);
        high[i] = vf_select(chosen, first[i], high[i]);
    }
    for (size_t i = 0; i < n; i++) {
        vf x = or_else(observation[i], first[i]), difference = x - first[i];
        sum[i] += difference;
        squares[i] = vf_fma(difference, difference, squares[i]);
        low[i] = vf_select(vf_less(x, low[i]), x, low[i]);
        high[i] = vf_select(vf_less(high[i], x), x, high[i]);
    }
}

const evo_input_sum_kernels EVO_PER_ISA(evo_input_sum_lanes) = {add};
