/* Notices a plugin that hangs on rank 0, whose work no other rank can take over. */
#pragma once

#include "common/thread.h"
#include "worker/game.h"

/* A zeroed watchdog is a stopped one. It must stay in place. */
typedef struct evo_watchdog {
    evo_ticker ticker;
    double timeout, silence; /* in seconds */
    bool warned;
} evo_watchdog;

/* Does nothing unless the game is a plugin's file. A call that takes very long gets a notice. From
 * then on a stop signal ends the process, as does evaluation.timeout: code that will not return
 * cannot be left in any other way. */
evo_status evo_watchdog_start(evo_watchdog *watchdog, const evo_model *model);
void evo_watchdog_free(evo_watchdog *watchdog);
