/* One update: draw remembered steps, find what each was worth, and move the network toward that. */
#include "master/methods/dqn/dqn.h"

static void draw_evenly(evo_dqn *dqn, evo_random *random) {
    for (int i = 0; i < dqn->settings->batch;) {
        uint32_t slot = dqn->slots[i] = evo_below(random, dqn->replay.count);
        if (evo_replay_at(&dqn->replay, slot)->action >= 0) i++;
    }
}

static void draw_by_priority(evo_dqn *dqn, evo_random *random) {
    const evo_dqn_settings *s = dqn->settings;
    double correction = evo_dqn_schedule(dqn, s->importance_start, 1, s->importance_steps);
    dqn->priorities.kernels->draw(&dqn->priorities, random, s->batch, (float)correction, dqn->slots,
                                  dqn->learner.lesson.importance);
}

/* Follows each drawn step for n steps, or to the end of its episode, and adds up the rewards. */
static void recall(evo_dqn *dqn) {
    const evo_replay replay = dqn->replay;
    const evo_lesson *lesson = &dqn->learner.lesson;
    float gamma = (float)dqn->settings->gamma;
    int batch = dqn->settings->batch, n_step = dqn->settings->n_step;
    for (int i = 0; i < batch; i++) {
        uint32_t slot = dqn->slots[i];
        const evo_frame *frame = evo_replay_at(&replay, slot);
        dqn->before[i] = frame->observation;
        lesson->chosen[i] = frame->action;
        float sum = 0, discount = 1;
        for (int n = 0; n < n_step && frame->action >= 0; n++) {
            sum += discount * frame->reward;
            discount *= gamma;
            slot = evo_replay_after(&replay, slot);
            frame = evo_replay_at(&replay, slot);
        }
        lesson->wanted[i] = sum;
        dqn->after[i] = frame->observation;
        dqn->discounts[i] = frame->action == EVO_FRAME_END ? 0 : discount;
    }
}

/* Adds the worth of the state that each sample led to, and returns their sum. */
static float bootstrap(evo_dqn *dqn) {
    evo_learner *learner = &dqn->learner;
    bool double_q = dqn->settings->double_q;
    evo_learner_show(learner, dqn->after);
    const float *q = evo_learner_predict(learner, double_q ? learner->weights : dqn->target_weights);
    evo_learner_choose(learner, dqn->best_actions);
    if (double_q) q = evo_learner_predict(learner, dqn->target_weights);
    float sum = 0;
    for (int i = 0; i < dqn->settings->batch; i++) {
        float value = q[dqn->best_actions[i] * learner->stride + i];
        sum += learner->lesson.wanted[i] += dqn->discounts[i] * value;
    }
    return sum;
}

static void revise_priorities(evo_dqn *dqn) {
    const evo_dqn_settings *s = dqn->settings;
    uint32_t highest = dqn->priorities.kernels->revise(
        &dqn->priorities, s->batch, dqn->slots, dqn->learner.lesson.errors, (float)s->priority_exponent);
    dqn->top_priority = EVO_MAX(dqn->top_priority, highest);
}

void evo_dqn_learn(evo_dqn *dqn, evo_random *random) {
    const evo_dqn_settings *s = dqn->settings;
    evo_learner *learner = &dqn->learner;
    double losses = 0, values = 0;
    for (int n = 0; n < s->updates_per_generation; n++) {
        if (s->prioritized) draw_by_priority(dqn, random);
        else draw_evenly(dqn, random);
        recall(dqn);
        values += bootstrap(dqn);
        evo_learner_show(learner, dqn->before);
        evo_learner_train(learner, s->learning_rate, random);
        for (int i = 0; i < s->batch; i++) losses += learner->lesson.losses[i];
        if (s->prioritized) revise_priorities(dqn);
        if (learner->updates % s->target_every == 0)
            memcpy(dqn->target_weights, learner->weights, learner->weight_count * sizeof(float));
    }
    double samples = (double)s->updates_per_generation * s->batch;
    dqn->mean_loss = losses / samples;
    dqn->mean_q = values / samples;
}
