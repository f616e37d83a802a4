#include "common/signals.h"

#include "common/clock.h"
#include "common/memory.h"

#include <errno.h>

volatile sig_atomic_t evo_stop_signal;
double evo_stop_deadline;

evo_status evo_check_stop(void) {
    if (evo_stop_signal) return evo_fail(EVO_STOPPED, "stopped early by a signal");
    if (!evo_stop_deadline || evo_seconds() < evo_stop_deadline) return EVO_OK;
    return evo_fail(EVO_STOPPED, "stopped early by the time limit");
}

static const int SIGNALS[] = {SIGINT, SIGTERM, SIGUSR1};
static struct sigaction before[EVO_COUNT(SIGNALS)];

static void note_signal(int number) { evo_stop_signal = number; }

evo_status evo_catch_stop_signals(void) {
    struct sigaction action = {.sa_handler = note_signal, .sa_flags = SA_RESTART};
    for (size_t i = 0; i < EVO_COUNT(SIGNALS); i++)
        if (sigaction(SIGNALS[i], &action, &before[i]) != 0)
            return evo_fail(EVO_FAILED, "cannot catch signals: %s", strerror(errno));
    return EVO_OK;
}

void evo_release_stop_signals(void) {
    for (size_t i = 0; i < EVO_COUNT(SIGNALS); i++) sigaction(SIGNALS[i], &before[i], NULL);
}
