/* One update: draw steps from the replay memory, find each one's target, and train on those. */
#include "common/choices.h"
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
    double correction = evo_dqn_schedule(s->importance_start, 1, dqn->steps, s->importance_steps);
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

/* With several choices, an action is worth the sum of its options' outputs (Sunehag et al. 2018).
 * The best action is then the best option of each. */
static void find_chosen_outputs(evo_dqn *dqn) {
    evo_choice choices[EVO_MAX_CONTROLS];
    int count = evo_choices_in(dqn->spec, NULL, 0, choices);
    for (int n = 0; n < count; n++)
        for (int i = 0; i < dqn->settings->batch; i++)
            dqn->learner.minibatch.chosen[n * dqn->learner.stride + i] =
                choices[n].first_output + (int)dqn->before[i][dqn->spec->inputs + n];
}

/* Among the legal ones. The values of the others are never trained, and may be anything. */
static void find_best_actions(evo_dqn *dqn, const float *q) {
    size_t stride = dqn->learner.stride;
    if (dqn->spec->actions && !dqn->spec->masked) {
        evo_learner_argmax(&dqn->learner, dqn->best_actions);
        return;
    }
    for (int i = 0; i < dqn->settings->batch; i++) {
        evo_choice choices[EVO_MAX_CONTROLS];
        int count = evo_choices_in(dqn->spec, dqn->after[i], 1, choices);
        for (int n = 0; n < count; n++)
            dqn->best_actions[n * stride + i] =
                choices[n].first_output + evo_choice_largest(&choices[n], q + i, stride);
    }
}

/* Adds the discounted value of the state that each sample led to. */
static void bootstrap(evo_dqn *dqn) {
    evo_learner *learner = &dqn->learner;
    bool double_q = dqn->settings->double_q;
    evo_learner_set_inputs(learner, dqn->after);
    const float *q =
        evo_learner_predict(learner, double_q ? learner->weights : dqn->target_weights);
    find_best_actions(dqn, q);
    if (double_q) q = evo_learner_predict(learner, dqn->target_weights);
    for (int n = 0; n < evo_spec_action_size(dqn->spec); n++) {
        const int32_t *best = dqn->best_actions + n * learner->stride;
        for (int i = 0; i < dqn->settings->batch; i++)
            learner->minibatch.chosen_targets[i] +=
                dqn->discounts[i] * q[best[i] * learner->stride + i];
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

evo_status evo_dqn_learn(evo_dqn *dqn, int updates, evo_random *random, const evo_undo *undo) {
    const evo_dqn_settings *s = dqn->settings;
    evo_learner *learner = &dqn->learner;
    double losses = 0, values = 0, measured = 0;
    for (int n = 0; n < updates; n++) {
        EVO_TRY(evo_undo_if_stopping(undo));
        if (s->prioritized)
            draw_by_priority(dqn, random);
        else
            draw_uniformly(dqn, random);
        sum_rewards(dqn);
        if (!dqn->spec->actions) find_chosen_outputs(dqn);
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
