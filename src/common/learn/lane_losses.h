/* The losses and the dueling head, for one vector of samples. */
#pragma once

#include "common/learn/kernels.h"
#include "common/learn/lane_log.h"

/* One vector of samples in the last layer: output i is at values[i * step]. */
typedef struct head {
    const evo_minibatch *minibatch;
    int first, outputs;
    size_t step;
    vf *values, *deltas; /* rows of targets arrive in `deltas` */
    vf scale;            /* of each sample's loss in the batch's mean */
} head;

static inline head head_at(const evo_learner *learner, int first) {
    const evo_learner_layer *last = &learner->layers[learner->depth];
    return (head){.minibatch = &learner->minibatch,
                  .first = first,
                  .outputs = learner->design.outputs,
                  .step = learner->stride / LANES,
                  .values = (vf *)(last->values + learner->stride + first),
                  .deltas = (vf *)(last->deltas + first),
                  .scale = vf_load(learner->minibatch.importance + first) *
                           (1.F / (float)learner->design.batch)};
}

LANE_INLINE vf sum_of_outputs(const head *h, const vf *rows) {
    vf sum = {0};
    for (int i = 0; i < h->outputs; i++) sum += rows[i * h->step];
    return sum;
}

LANE_INLINE void duel_forward(const head *h) {
    vf mean = sum_of_outputs(h, h->values) * (1.F / (float)h->outputs);
    vf shift = h->values[h->outputs * h->step] - mean;
    for (int i = 0; i < h->outputs; i++) h->values[i * h->step] += shift;
}

LANE_INLINE void duel_backward(const head *h) {
    vf sum = sum_of_outputs(h, h->deltas), mean = sum * (1.F / (float)h->outputs);
    for (int i = 0; i < h->outputs; i++) h->deltas[i * h->step] -= mean;
    h->deltas[h->outputs * h->step] = sum;
}

LANE_INLINE vmask is_chosen(const head *h, int output) {
    return vi_equal(*(const vi *)(h->minibatch->chosen + h->first), vi_of(output));
}

LANE_INLINE vf huber_loss(vf error, vf slope) { return slope * (error - 0.5F * slope); }

/* The squared loss is Huber's with no limit to its slope. */
LANE_INLINE void regress(const head *h, float max_slope) {
    vf target = vf_load(h->minibatch->chosen_targets + h->first), loss = {0}, chosen_error = {0};
    for (int i = 0; i < h->outputs; i++) {
        vf value = h->values[i * h->step], error;
        if (h->minibatch->targets[0]) {
            error = value - h->deltas[i * h->step];
        } else {
            error = vf_select(is_chosen(h, i), value - target, vf_of(0));
            chosen_error += error;
        }
        vf slope = vf_clamp(error, -max_slope, max_slope);
        loss += huber_loss(error, slope);
        h->deltas[i * h->step] = slope * h->scale;
    }
    vf_store(h->minibatch->losses + h->first, loss);
    vf_store(h->minibatch->errors + h->first, chosen_error);
}

/* The same for the sum of `count` chosen outputs, which all get its slope. */
static inline void regress_sum(const head *h, int count, float max_slope) {
    const vi *chosen = (const vi *)(h->minibatch->chosen + h->first);
    vf sum = {0};
    for (int n = 0; n < count; n++)
        for (int lane = 0; lane < LANES; lane++)
            sum[lane] += h->values[chosen[n * h->step][lane] * h->step][lane];
    vf error = sum - vf_load(h->minibatch->chosen_targets + h->first);
    vf slope = vf_clamp(error, -max_slope, max_slope), delta = slope * h->scale;
    for (int i = 0; i < h->outputs; i++) h->deltas[i * h->step] = vf_of(0);
    for (int n = 0; n < count; n++)
        for (int lane = 0; lane < LANES; lane++)
            h->deltas[chosen[n * h->step][lane] * h->step][lane] = delta[lane];
    vf_store(h->minibatch->losses + h->first, huber_loss(error, slope));
    vf_store(h->minibatch->errors + h->first, error);
}

/* Odds stop at e^-30: smaller ones add nothing to the gradient, and would lead to denormals. */
LANE_INLINE vf odds(vf below_top) { return vf_exp(vf_max(below_top, vf_of(-30))); }

LANE_INLINE void classify(const head *h) {
    vf top = h->values[0], total = {0}, loss = {0};
    for (int i = 1; i < h->outputs; i++) top = vf_max(top, h->values[i * h->step]);
    for (int i = 0; i < h->outputs; i++) total += odds(h->values[i * h->step] - top);
    vf log_total = vf_log(total), share = 1 / total;
    for (int i = 0; i < h->outputs; i++) {
        vf below_top = h->values[i * h->step] - top;
        vf target = h->minibatch->targets[0] ? h->deltas[i * h->step]
                                             : vf_select(is_chosen(h, i), vf_of(1), vf_of(0));
        loss += target * (log_total - below_top);
        h->deltas[i * h->step] = (odds(below_top) * share - target) * h->scale;
    }
    vf_store(h->minibatch->losses + h->first, loss);
}
