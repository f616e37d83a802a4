/* Deep Q-learning (Mnih et al. 2015): what its files share. */
#pragma once

#include "master/methods/dqn/priorities.h"
#include "master/methods/dqn/replay.h"
#include "master/methods/shared/gradient.h"
#include "master/methods/shared/undo.h"

typedef struct evo_dqn_settings {
    evo_layers_settings layers;
    int loss;
    double dropout, learning_rate, gamma, updates_per_step;
    int batch, updates_per_generation, target_every, replay, n_step;
    int64_t warmup_steps;
    double epsilon_start, epsilon_end;
    int64_t epsilon_steps, epsilon_generations;
    bool double_q, dueling, prioritized;
    double priority_exponent, importance_start;
    int64_t importance_steps;
} evo_dqn_settings;

extern const evo_setting EVO_DQN_SETTINGS[];

/* The method's `choose` and `chosen`. */
evo_status evo_dqn_choose(evo_chooser *chooser);
extern const char *const EVO_DQN_CHOSEN[];

typedef struct evo_dqn {
    const evo_dqn_settings *settings;
    const evo_game_spec *spec;
    uint64_t seed;
    uint64_t steps;       /* of the game, that were recorded */
    uint64_t generations; /* saved only for epsilon_generations */
    evo_learner learner;
    float *target_weights;
    evo_replay replay;
    evo_priorities priorities;
    uint32_t top_priority;    /* the highest so far, which new steps get */
    double mean_loss, mean_q; /* of the latest generation's updates */

    /* For each sample of a batch. */
    uint32_t *slots;
    const float **before, **after; /* observations, n steps apart */
    float *discounts;              /* of the value of `after`: 0 if the episode ended there */
    int32_t *best_actions; /* [choice][the learner's stride]: the outputs that `after` picks */
} evo_dqn;

/* Goes evenly from `start` to `end` while `done` rises to `length`, and stays there. */
static inline double evo_dqn_schedule(double start, double end, uint64_t done, int64_t length) {
    if (done >= (uint64_t)length) return end;
    return start + (end - start) * ((double)done / (double)length);
}

/* A generation's updates, from a replay memory that is not empty. */
evo_status evo_dqn_learn(evo_dqn *dqn, int updates, evo_random *random, const evo_undo *undo);
