#include "worker/user_games/watchdog.h"

#include "common/signals.h"
#include "worker/transport/cluster.h"
#include "worker/user_games/guard.h"
#include "worker/user_games/loader.h"

#include <math.h>

#define SUSPICIOUS_SECONDS 10.0 /* or half the timeout, if that is less */
#define STOPPING_SECONDS 0.5    /* that a call may go on after a request to stop */
#define UNWINDING_SECONDS 2.0   /* that it may take to fail, once it is interrupted */
enum { PAUSE_MS = 200 };

/* Whether the call may yet return. */
static bool interrupt(evo_watchdog *self, evo_status status) {
    if (!self->interrupt_signal) return false;
    evo_plugin_interruption = status;
    self->interrupted_for += PAUSE_MS / 1e3;
    return pthread_kill(self->player, self->interrupt_signal) == 0 &&
           self->interrupted_for < UNWINDING_SECONDS;
}

/* It counts its own pauses and reads no clock, so a suspended job or a debugger is no hang. */
static void look(void *context) {
    evo_watchdog *self = context;
    const char *game = evo_running_plugin;
    unsigned calls_before = self->calls;
    self->calls = evo_plugin_calls;
    if (self->calls != calls_before || game != self->label) {
        self->silence = self->interrupted_for = 0;
        return;
    }
    self->silence += PAUSE_MS / 1e3;
    double timeout =
        evo_plugin_starting ? fmax(self->timeout, EVO_STARTING_SECONDS) : self->timeout;
    bool stopping = self->silence >= STOPPING_SECONDS && evo_check_stop() != EVO_OK;
    if (self->silence >= timeout && !interrupt(self, EVO_FAILED))
        evo_blame_running_plugin("gave no answer within evaluation.timeout", EVO_FAILED);
    if (self->silence >= timeout || (stopping && interrupt(self, EVO_STOPPED))) return;
    /* A worker that ended would take rank 0 with it, before that has saved the run. */
    if (!self->leads || self->silence < fmin(SUSPICIOUS_SECONDS, timeout / 2)) return;
    if (evo_stop_signal)
        evo_blame_running_plugin("still gave no answer at the signal", EVO_STOPPED);
    if (self->may_warn)
        evo_notice("%s has given no answer for %.2g s; if it hangs, Ctrl-C or evaluation.timeout "
                   "ends the run",
                   game, self->silence);
    self->may_warn = false;
}

evo_status evo_watchdog_start(evo_watchdog *watchdog, const evo_model *model) {
    if (!evo_is_plugin(model)) return EVO_OK;
    const evo_user_game *user_game = model->data;
    double timeout = *evo_model_timeout(model);
    evo_plugin_interruption = EVO_OK;
    *watchdog = (evo_watchdog){
        .ticker = {.tick = look, .context = watchdog, .pause_ms = PAUSE_MS},
        .label = user_game->label,
        .player = pthread_self(),
        .interrupt_signal = user_game->interrupt_signal,
        .timeout = isnan(timeout) ? INFINITY : timeout,
        .leads = evo_cluster_rank() == 0,
        /* A host's notice handler may wait for a lock that its hung game holds, as Python's does.
         */
        .may_warn = *evo_plugin_path(model),
    };
    return evo_ticker_start(&watchdog->ticker);
}

void evo_watchdog_free(evo_watchdog *watchdog) { evo_ticker_stop(&watchdog->ticker); }
