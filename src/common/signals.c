#include "common/signals.h"

#include "common/clock.h"
#include "common/heartbeat.h"
#include "common/memory.h"

#include <errno.h>
#include <pthread.h>

volatile sig_atomic_t evo_stop_signal;
double evo_stop_deadline;
_Thread_local bool evo_defers_stops;

evo_status evo_check_stop(void) {
    if (evo_defers_stops) return EVO_OK;
    if (evo_stop_signal) return evo_fail(EVO_STOPPED, "stopped early by a signal");
    if (!evo_stop_deadline || evo_seconds() < evo_stop_deadline) return EVO_OK;
    return evo_fail(EVO_STOPPED, "stopped early by the time limit");
}

evo_status evo_keep_going(void) {
    evo_show_life(evo_seconds());
    return evo_check_stop();
}

static const int SIGNALS[] = {SIGINT, SIGTERM, SIGUSR1};
static struct sigaction before[EVO_COUNT(SIGNALS)];
static volatile sig_atomic_t catching;
static _Thread_local sigset_t mask_before_fork;

static void note_signal(int number) { evo_stop_signal = number; }

/* A signal to a new process waits until that has its own handlers back. */
static void block_for_fork(void) {
    sigset_t stops;
    sigemptyset(&stops);
    for (size_t i = 0; i < EVO_COUNT(SIGNALS); i++) sigaddset(&stops, SIGNALS[i]);
    pthread_sigmask(SIG_BLOCK, &stops, &mask_before_fork);
}

static void unblock_after_fork(void) { pthread_sigmask(SIG_SETMASK, &mask_before_fork, NULL); }

static void release_in_child(void) {
    evo_release_stop_signals();
    evo_stop_signal = 0;
    evo_stop_deadline = 0;
    unblock_after_fork();
}

evo_status evo_catch_stop_signals(void) {
    static bool watches_forks;
    if (!watches_forks && pthread_atfork(block_for_fork, unblock_after_fork, release_in_child) != 0)
        return evo_fail(EVO_FAILED, "out of memory");
    watches_forks = true;
    struct sigaction action = {.sa_handler = note_signal, .sa_flags = SA_RESTART};
    for (size_t i = 0; i < EVO_COUNT(SIGNALS); i++)
        if (sigaction(SIGNALS[i], &action, &before[i]) != 0)
            return evo_fail(EVO_FAILED, "cannot catch signals: %s", strerror(errno));
    catching = true;
    return EVO_OK;
}

void evo_release_stop_signals(void) {
    for (size_t i = 0; catching && i < EVO_COUNT(SIGNALS); i++)
        sigaction(SIGNALS[i], &before[i], NULL);
    catching = false;
}
