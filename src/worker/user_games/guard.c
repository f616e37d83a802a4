#include "worker/user_games/guard.h"

#include "common/memory.h"
#include "common/wording.h"

#include <errno.h>
#include <fenv.h>
#include <float.h>
#include <pthread.h>
#include <signal.h>
#include <unistd.h>

_Atomic(const char *) evo_running_plugin;
atomic_uint evo_plugin_calls;
atomic_bool evo_plugin_starting;
_Atomic(evo_status) evo_plugin_interruption;

static struct {
    int number;
    const char *deed;
    struct sigaction before;
} crashes[] = {
    {.number = SIGSEGV, .deed = "crashed with a segmentation fault"},
    {.number = SIGBUS, .deed = "crashed with a bus error; was its file overwritten?"},
    {.number = SIGFPE, .deed = "crashed with an arithmetic error"},
    {.number = SIGILL, .deed = "crashed on an illegal instruction"},
    {.number = SIGTRAP, .deed = "crashed on a trap"},
    {.number = SIGABRT, .deed = "aborted"},
};

void evo_blame_running_plugin(const char *deed, evo_status status) {
    static const char ADVICE[] =
        "\nevocade: a run's checkpoints are safe; mend the game, and resume with ";
    const char *const words[] = {"evocade: ", evo_running_plugin,      " ", deed,
                                 ADVICE,      EVO_ACCEPT_CHANGED_GAME, "\n"};
    if (!words[1]) return;
    for (size_t i = 0; i < EVO_COUNT(words); i++)
        if (write(STDERR_FILENO, words[i], strlen(words[i])) < 0) break;
    _exit(status);
}

static void on_crash(int number, siginfo_t *info, void *context) {
    size_t n = 0;
    while (crashes[n].number != number) n++;
    evo_blame_running_plugin(crashes[n].deed, EVO_FAILED);
    const struct sigaction *before = &crashes[n].before;
    if (before->sa_flags & SA_SIGINFO) {
        before->sa_sigaction(number, info, context);
        return;
    }
    sigaction(number, before, NULL);
    raise(number);
}

static pthread_mutex_t guarding = PTHREAD_MUTEX_INITIALIZER;
static atomic_int guards;
static char spare_stack[1 << 16]; /* for a plugin that has used up the real one */

static void on_exit_call(void) {
    if (guards) evo_blame_running_plugin("called exit()", EVO_FAILED);
}

static bool install(void) {
    static bool hooked;
    stack_t stack;
    hooked =
        hooked || (atexit(on_exit_call) == 0 && pthread_atfork(NULL, NULL, evo_leave_plugin) == 0);
    bool done = hooked && sigaltstack(NULL, &stack) == 0;
    if (done && stack.ss_flags & SS_DISABLE)
        done = !sigaltstack(&(stack_t){.ss_sp = spare_stack, .ss_size = sizeof spare_stack}, NULL);
    struct sigaction action = {.sa_sigaction = on_crash, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    for (size_t i = 0; done && i < EVO_COUNT(crashes); i++)
        done = sigaction(crashes[i].number, &action, &crashes[i].before) == 0;
    return done;
}

/* A handler that the host has set meanwhile stays. */
static void uninstall(void) {
    struct sigaction now;
    stack_t stack;
    for (size_t i = 0; i < EVO_COUNT(crashes); i++)
        if (sigaction(crashes[i].number, NULL, &now) == 0 && now.sa_sigaction == on_crash)
            sigaction(crashes[i].number, &crashes[i].before, NULL);
    if (sigaltstack(NULL, &stack) == 0 && stack.ss_sp == spare_stack)
        sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL);
}

evo_status evo_guard_against_crashes(void) {
    pthread_mutex_lock(&guarding);
    bool installed = guards || install();
    int cause = errno;
    guards += installed;
    pthread_mutex_unlock(&guarding);
    return installed ? EVO_OK : evo_fail(EVO_FAILED, "cannot catch crashes: %s", strerror(cause));
}

void evo_release_crash_guard(void) {
    pthread_mutex_lock(&guarding);
    if (--guards == 0) uninstall();
    pthread_mutex_unlock(&guarding);
}

bool evo_restore_float_modes(void) {
    volatile float one = 1, nudge = FLT_EPSILON / 4, smallest = FLT_MIN;
    volatile float subnormal = smallest / 2;
    if (one + nudge == 1 && one - nudge == 1 && subnormal * 2 == FLT_MIN) return false;
    fesetenv(FE_DFL_ENV);
    return true;
}
