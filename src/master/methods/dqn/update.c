/* One update: draw steps from the replay memory, find each one's target, and train on those. */
#include "master/methods/dqn/dqn.h"

enum { MEASURE_EVERY = 16 }; /* updates */

/* Starts to fetch a frame and the next one. */
static void prefetch(const evo_replay *replay, uint32_t slot) {
    const char *frame = (const char *)evo_replay_at(replay, slot);
    size_t size = evo_frame_size(replay->inputs);
    for (size_t half = 0; half <= 2; half++) __builtin_prefetch(frame + half * (size - 1));
}

static void draw_uniformly(evo_dqn *dqn, evo_random *random) {
    const evo_replay replay = dqn->replay;
    int batch = dqn->settings->batch;
    evo_random stream = *random;
    for (int i = 0; i < batch;) {
        uint32_t slot = dqn->slots[i] = evo_below(&stream, replay.count);
        if (evo_replay_at(&replay, slot)->action >= 0) i++;
    }
    *random = stream;
    /* The draws to come are known, so the next batch reaches the cache during this update. */
    for (int i = 0; i < batch; i++) prefetch(&replay, evo_below(&stream, replay.count));
}

static void draw_by_priority(evo_dqn *dqn, evo_random *random) {
    const evo_dqn_settings *s = dqn->settings;
    double correction = evo_dqn_schedule(dqn, s->importance_start, 1, s->importance_steps);
    dqn->priorities.kernels->draw(&dqn->priorities, random, s->batch, (float)correction, dqn->slots,
                                  dqn->learner.minibatch.importance);
    for (int i = 0; i < s->batch; i++) prefetch(&dqn->replay, dqn->slots[i]);
}

/* Follows each drawn step for n steps, or to the end of its episode, and adds up the rewards. */
static void sum_rewards(evo_dqn *dqn) {
    const evo_replay replay = dqn->replay;
    const evo_minibatch *minibatch = &dqn->learner.minibatch;
    float gamma = (float)dqn->settings->gamma;
    int batch = dqn->settings->batch, n_step = dqn->settings->n_step;
    for (int i = 0; i < batch; i++) {
        uint32_t slot = dqn->slots[i];
        const evo_frame *frame = evo_replay_at(&replay, slot);
        dqn->before[i] = frame->observation;
        minibatch->chosen[i] = frame->action;
        float sum = 0, discount = 1;
        for (int n = 0; n < n_step && frame->action >= 0; n++) {
            sum += discount * frame->reward;
            discount *= gamma;
            slot = evo_replay_after(&replay, slot);
            frame = evo_replay_at(&replay, slot);
        }
        minibatch->chosen_targets[i] = sum;
        dqn->after[i] = frame->observation;
        dqn->discounts[i] = frame->action == EVO_FRAME_END ? 0 : discount;
    }
}

/* Adds the discounted value of the state that each sample led to. */
static void bootstrap(evo_dqn *dqn) {
    evo_learner *learner = &dqn->learner;
    bool double_q = dqn->settings->double_q;
    evo_learner_set_inputs(learner, dqn->after);
    const float *q =
        evo_learner_predict(learner, double_q ? learner->weights : dqn->target_weights);
    evo_learner_argmax(learner, dqn->best_actions);
    if (double_q) q = evo_learner_predict(learner, dqn->target_weights);
    for (int i = 0; i < dqn->settings->batch; i++) {
        float value = q[dqn->best_actions[i] * learner->stride + i];
        learner->minibatch.chosen_targets[i] += dqn->discounts[i] * value;
    }
}

static void update_priorities(evo_dqn *dqn) {
    const evo_dqn_settings *s = dqn->settings;
    uint32_t highest =
        dqn->priorities.kernels->update(&dqn->priorities, s->batch, dqn->slots,
                                        dqn->learner.minibatch.errors, (float)s->priority_exponent);
    dqn->top_priority = EVO_MAX(dqn->top_priority, highest);
}

static double mean_of(const float *items, int count) {
    double sum = 0;
    for (int i = 0; i < count; i++) sum += items[i];
    return sum / count;
}

evo_status evo_dqn_learn(evo_dqn *dqn, evo_random *random, const evo_undo *undo) {
    const evo_dqn_settings *s = dqn->settings;
    evo_learner *learner = &dqn->learner;
    double losses = 0, values = 0, measured = 0;
    for (int n = 0; n < s->updates_per_generation; n++) {
        EVO_TRY(evo_undo_if_stopping(undo));
        if (s->prioritized)
            draw_by_priority(dqn, random);
        else
            draw_uniformly(dqn, random);
        sum_rewards(dqn);
        bootstrap(dqn);
        evo_learner_set_inputs(learner, dqn->before);
        evo_learner_train(learner, s->learning_rate, random);
        if (n % MEASURE_EVERY == 0) {
            losses += mean_of(learner->minibatch.losses, s->batch);
            values += mean_of(learner->minibatch.chosen_targets, s->batch);
            measured++;
        }
        if (s->prioritized) update_priorities(dqn);
        if (learner->updates % s->target_every == 0)
            memcpy(dqn->target_weights, learner->weights, learner->weight_count * sizeof(float));
    }
    dqn->mean_loss = losses / measured;
    dqn->mean_q = values / measured;
    return EVO_OK;
}
