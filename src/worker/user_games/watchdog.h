/* Notices a user's game that hangs in this process. */
#pragma once

#include "common/thread.h"
#include "worker/interface/game.h"

/* A zeroed watchdog is a stopped one. It must stay in place. */
typedef struct evo_watchdog {
    evo_ticker ticker;
    pthread_t player;
    const char *label;
    unsigned calls; /* at its latest look */
    int interrupt_signal;
    double timeout, silence, interrupted_for; /* in seconds */
    bool leads, may_warn;
} evo_watchdog;

/* Watches the calling thread, if the game is a plugin's or the host's. A call that outlasts
 * evaluation.timeout or a request to stop is made to fail, if the host has a signal for that. Code
 * that still does not return can be left only by ending the process. */
evo_status evo_watchdog_start(evo_watchdog *watchdog, const evo_model *model);
void evo_watchdog_free(evo_watchdog *watchdog);
