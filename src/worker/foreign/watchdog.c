#include "worker/foreign/watchdog.h"

#include "common/signals.h"
#include "worker/foreign/guard.h"
#include "worker/foreign/loader.h"

#include <math.h>

#define SUSPICIOUS_SECONDS 10.0 /* or half the timeout, if that is less */
enum { PAUSE_MS = 200 };

/* It counts its own pauses and reads no clock, so a suspended job or a debugger is no hang. */
static void look(void *context) {
    evo_watchdog *self = context;
    const char *plugin = evo_running_plugin;
    bool stuck = !atomic_exchange(&evo_plugin_stirred, false) && plugin;
    self->silence = stuck ? self->silence + PAUSE_MS / 1e3 : 0;
    if (self->silence < fmin(SUSPICIOUS_SECONDS, self->timeout / 2)) return;
    if (evo_stop_signal)
        evo_blame_running_plugin("still gave no answer at the signal", EVO_STOPPED);
    if (self->silence >= self->timeout)
        evo_blame_running_plugin("gave no answer within evaluation.timeout", EVO_FAILED);
    if (!self->warned)
        evo_notice("the plugin %s has given no answer for %.2g s; if it hangs, Ctrl-C or "
                   "evaluation.timeout ends the run",
                   plugin, self->silence);
    self->warned = true;
}

evo_status evo_watchdog_start(evo_watchdog *watchdog, const evo_model *model) {
    const evo_plugin_settings *settings = model->settings;
    if (!evo_is_plugin(model) || !*settings->plugin) return EVO_OK;
    watchdog->timeout = settings->timeout;
    watchdog->ticker = (evo_ticker){.tick = look, .context = watchdog, .pause_ms = PAUSE_MS};
    return evo_ticker_start(&watchdog->ticker);
}

void evo_watchdog_free(evo_watchdog *watchdog) { evo_ticker_stop(&watchdog->ticker); }
