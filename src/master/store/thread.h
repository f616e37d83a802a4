#pragma once

#include "common/error.h"

#include <pthread.h>
#include <signal.h>
#include <string.h>

/* Starts a thread that leaves all signals to the main one. */
static inline evo_status evo_thread_start(pthread_t *thread, void *body(void *), void *context) {
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    int error = pthread_create(thread, NULL, body, context);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return error ? evo_fail(EVO_FAILED, "cannot start a thread: %s", strerror(error)) : EVO_OK;
}
