#include "master/methods/dqn/dqn.h"

static const evo_int_list HIDDEN = {2, {24, 24}};
static const char *const LOSSES[] = {[EVO_SQUARED] = "squared", [EVO_HUBER] = "huber", NULL};

static const evo_setting LAYERS[] = {EVO_GRADIENT_ROWS(&HIDDEN), {0}};

#define S evo_dqn_settings
const evo_setting EVO_DQN_SETTINGS[] = {
    EVO_INCLUDE(S, layers, LAYERS),
    EVO_REAL(S, dropout, 0, 0, 0.9, "the share of hidden nodes that each update drops"),
    EVO_CHOICE(S, loss, EVO_SQUARED, LOSSES, "huber grows only linearly past an error of 1"),
    EVO_REAL(S, learning_rate, 0.001, 0, 1, "Adam's step size"),
    EVO_REAL(S, gamma, 0.95, 0, 1, "what a reward is worth if it comes one step later"),
    EVO_INT(S, batch, 32, 1, EVO_MAX_BATCH, "steps from the replay memory in each update"),
    EVO_INT(S, updates_per_generation, 2000, 1, 1e6,
            "updates after each generation's episodes; with updates_per_step, the most"),
    EVO_REAL(S, updates_per_step, 0, 0, 1e6,
             "above 0, a generation makes this many updates for each step that it played"),
    EVO_INT(S, target_every, 500, 1, 1e9, "updates between copies to the target network"),
    EVO_INT(S, replay, 100000, 2, 1e8,
            "steps that the replay memory holds; an episode's end takes one place too"),
    EVO_LONG(S, warmup_steps, 1000, 0, EVO_MAX_LONG, "steps to play before the first update"),
    EVO_REAL(S, epsilon_start, 1, 0, 1, "the chance of a random action at first"),
    EVO_REAL(S, epsilon_end, 0.01, 0, 1, "the chance of a random action in the end"),
    EVO_LONG(S, epsilon_steps, 50000, 0, EVO_MAX_LONG,
             "steps over which that chance moves evenly from the one to the other"),
    EVO_LONG(S, epsilon_generations, 0, 0, EVO_MAX_LONG,
             "above 0, that chance reaches epsilon_end by this generation, however few steps were "
             "played"),
    EVO_INT(S, n_step, 1, 1, 1000, "rewards to add up before the target network's estimate"),
    {.name = "double", /* a keyword, so not the field's name */
     .help = "Double DQN: the learning network picks the next action, and the target values it",
     .type = EVO_SETTING_BOOL,
     .offset = offsetof(S, double_q)},
    EVO_BOOL(S, dueling, false, "learn a state's value and each action's advantage apart"),
    EVO_BOOL(S, prioritized, false, "replay steps with large errors more often"),
    EVO_REAL(S, priority_exponent, 0.6, 0, 1,
             "if prioritized: a step's priority is its error to this power"),
    EVO_REAL(S, importance_start, 0.4, 0, 1,
             "if prioritized: how much of the sampling's bias importance weights undo at first"),
    EVO_LONG(S, importance_steps, 1000000, 0, EVO_MAX_LONG,
             "if prioritized: steps until importance weights undo all of the sampling's bias"),
    {0},
};
