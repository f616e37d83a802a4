/* Background threads. They leave all signals to the main one. */
#pragma once

#include "common/error.h"

#include <pthread.h>
#include <stdbool.h>

evo_status evo_thread_start(pthread_t *thread, void *body(void *), void *context);

/* A thread that calls `tick` again and again. A zeroed ticker is a stopped one. */
typedef struct evo_ticker {
    void (*tick)(void *context);
    void *context;
    int pause_ms; /* before each call */

    /* Its own. */
    bool running;
    int quit[2]; /* a pipe, on which a byte ends the thread */
    pthread_t thread;
} evo_ticker;

/* The ticker must stay in place until it is stopped. */
evo_status evo_ticker_start(evo_ticker *ticker);
void evo_ticker_stop(evo_ticker *ticker);
