/* Rank 0's side of playing rounds, alone or with workers. */
#pragma once

#include "master/evaluator/submission.h"
#include "worker/game.h"

typedef struct evo_dispatch evo_dispatch;

typedef struct evo_dispatch_options {
    bool sum_rewards;
    bool alone; /* leave the workers be, even if there are some */
} evo_dispatch_options;

/* Has every worker open the model's game. One dispatch at a time may use the workers. */
evo_status evo_dispatch_create(const evo_model *model, evo_dispatch_options options,
                               evo_dispatch **dispatch);
/* Takes NULL. The workers go back to waiting for another dispatch. */
void evo_dispatch_destroy(evo_dispatch *dispatch);

/* All are optional. */
typedef struct evo_dispatch_hooks {
    void *context;
    evo_status (*meanwhile)(void *context); /* called once, as soon as the workers have work */
    /* Called often. Anything but EVO_OK drops the round, and is returned. */
    evo_status (*poll)(void *context);
    evo_status (*played)(void *context, const evo_round *round); /* once it has all its results */
} evo_dispatch_hooks;

/* Sets every job's results. They do not depend on the ranks or on who played what. */
evo_status evo_dispatch_play(evo_dispatch *dispatch, evo_round *round, evo_dispatch_hooks hooks);
/* Whether two ranks have played the same episodes with different results. */
bool evo_dispatch_saw_mismatch(const evo_dispatch *dispatch);
