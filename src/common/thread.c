#include "common/thread.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

evo_status evo_thread_start(pthread_t *thread, void *body(void *), void *context) {
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    int error = pthread_create(thread, NULL, body, context);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return error ? evo_fail(EVO_FAILED, "cannot start a thread: %s", strerror(error)) : EVO_OK;
}

static void *keep_ticking(void *context) {
    const evo_ticker *ticker = context;
    struct pollfd quit = {.fd = ticker->quit[0], .events = POLLIN};
    while (poll(&quit, 1, ticker->pause_ms) <= 0) ticker->tick(ticker->context);
    return NULL;
}

static void close_pipe(const evo_ticker *ticker) {
    close(ticker->quit[0]);
    close(ticker->quit[1]);
}

evo_status evo_ticker_start(evo_ticker *ticker) {
    if (pipe(ticker->quit) != 0)
        return evo_fail(EVO_FAILED, "cannot make a pipe: %s", strerror(errno));
    for (int end = 0; end < 2; end++) fcntl(ticker->quit[end], F_SETFD, FD_CLOEXEC);
    evo_status status = evo_thread_start(&ticker->thread, keep_ticking, ticker);
    ticker->running = status == EVO_OK;
    if (!ticker->running) close_pipe(ticker);
    return status;
}

void evo_ticker_stop(evo_ticker *ticker) {
    if (!ticker->running) return;
    while (write(ticker->quit[1], "", 1) < 0 && errno == EINTR) continue;
    pthread_join(ticker->thread, NULL);
    close_pipe(ticker);
    ticker->running = false;
}
