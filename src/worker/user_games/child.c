#include "worker/user_games/child.h"

#include "common/clock.h"
#include "common/signals.h"
#include "worker/transport/cluster.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

#define PARTING_SECONDS 1.0
enum { LONGEST_LINE = 1 << 22, LONGEST_POLL_MS = 200, READ = 0, WRITE = 1 };

extern char **environ;

/* With these, a child that uses MPI itself would try to join our job. */
static bool is_launchers(const char *variable) {
    static const char *const PREFIXES[] = {
        "OMPI_",      "OPAL_",       "ORTE_",        "PRTE_",         "PMIX_",
        "PMI_",       "HYDRA_",      "MPIR_",        "SLURM_STEP",    "SLURM_PMI",
        "SLURM_SRUN", "SLURM_GTIDS", "SLURM_PROCID", "SLURM_LOCALID", "EVOCADE_RANK="};
    for (size_t i = 0; i < EVO_COUNT(PREFIXES); i++)
        if (strncmp(variable, PREFIXES[i], strlen(PREFIXES[i])) == 0) return true;
    return false;
}

static evo_status make_environment(char *rank, char ***variables) {
    size_t count = 0;
    while (environ[count]) count++;
    EVO_TRY(EVO_NEW(*variables, count + 2));
    char **kept = *variables;
    *kept++ = rank;
    for (size_t i = 0; i < count; i++)
        if (!is_launchers(environ[i])) *kept++ = environ[i];
    return EVO_OK;
}

static _Noreturn void become(char *const *arguments, const char *folder, char **variables,
                             const int streams[3]) {
    enum { INHERITED_FILES = 1024, CANNOT_RUN = 127 };
    setpgid(0, 0);
#ifdef __linux__
    prctl(PR_SET_PDEATHSIG, SIGKILL); /* a child that hangs would not notice that we are gone */
#endif
    signal(SIGPIPE, SIG_DFL);
    signal(SIGXFSZ, SIG_DFL);
    for (int n = 0; n < 3; n++) dup2(streams[n], n);
    for (int n = 3; n < INHERITED_FILES; n++) close(n);
    environ = variables;
    bool entered = chdir(folder) == 0;
    if (entered) execvp(arguments[0], arguments);
    dprintf(STDERR_FILENO, "cannot %s %s: %s", entered ? "run" : "enter",
            entered ? arguments[0] : folder, strerror(errno));
    _exit(CANNOT_RUN);
}

static void close_file(int *file) {
    if (*file >= 0) close(*file);
    *file = -1;
}

static void close_files(evo_child *child) {
    close_file(&child->input);
    close_file(&child->input_reader);
    close_file(&child->output);
    close_file(&child->errors);
}

static bool open_pipe(int ends[2], int ours) {
    return pipe(ends) == 0 && fcntl(ends[ours], F_SETFL, O_NONBLOCK) == 0 &&
           fcntl(ends[ours], F_SETFD, FD_CLOEXEC) == 0;
}

evo_status evo_child_start(evo_child *child, char *const *arguments, const char *folder) {
    char rank[32];
    EVO_AUTO_FREE char **variables = NULL;
    snprintf(rank, sizeof rank, "EVOCADE_RANK=%d", evo_cluster_rank());
    EVO_TRY(make_environment(rank, &variables));
    int in[2] = {-1, -1}, out[2] = {-1, -1}, err[2] = {-1, -1};
    pid_t pid = open_pipe(in, WRITE) && open_pipe(out, READ) && open_pipe(err, READ) ? fork() : -1;
    if (pid == 0) become(arguments, folder, variables, (int[]){in[READ], out[WRITE], err[WRITE]});
    int cause = errno;
    close_file(&out[WRITE]);
    close_file(&err[WRITE]);
    /* We keep both ends of its input, so that writing to a dead child raises no SIGPIPE. */
    *child = (evo_child){
        .input = in[WRITE], .input_reader = in[READ], .output = out[READ], .errors = err[READ]};
    if (pid < 0) {
        close_files(child);
        return evo_fail(EVO_FAILED, "could not be started: %s", strerror(cause));
    }
    setpgid(pid, pid);
    child->pid = pid;
    return EVO_OK;
}

/* Returns whether there were any. */
static bool hear_errors(evo_child *child) {
    char text[sizeof child->last_words + (1 << 16)];
    size_t kept = strlen(child->last_words), room = sizeof child->last_words - 1;
    memcpy(text, child->last_words, kept);
    ssize_t size = child->errors < 0 ? -1 : read(child->errors, text + kept, sizeof text - kept);
    if (size == 0) close_file(&child->errors);
    if (size <= 0) return false;
    size_t total = kept + size, last = EVO_MIN(total, room);
    memcpy(child->last_words, text + total - last, last);
    child->last_words[last] = '\0';
    return true;
}

/* It stays unreaped, so that its id cannot go to another process. */
static bool has_ended(const evo_child *child) {
    siginfo_t info = {0};
    return waitid(P_PID, child->pid, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid;
}

/* Returns its wait status. */
static int end(evo_child *child, double patience) {
    close_file(&child->input);
    for (double deadline = evo_seconds() + patience; evo_seconds() < deadline && !has_ended(child);)
        if (!hear_errors(child)) poll(NULL, 0, 1);
    int status = 0;
    kill(-child->pid, SIGKILL);
    kill(child->pid, SIGKILL);
    while (waitpid(child->pid, &status, 0) < 0 && errno == EINTR) continue;
    hear_errors(child);
    close_files(child);
    evo_bytes_free(&child->heard);
    child->pid = 0;
    return status;
}

static evo_status report(evo_child *child, const char *fault) {
    EVO_TRY(evo_check_stop());
    char *words = child->last_words;
    for (size_t n = strlen(words); n && strchr(" \r\n", words[n - 1]); n--) words[n - 1] = '\0';
    return evo_fail(EVO_FAILED, "%s%s%s", fault, *words ? ". It said: " : "", words);
}

evo_status evo_child_dismiss(evo_child *child, const char *fault) {
    end(child, 0);
    return report(child, fault);
}

static evo_status report_death(evo_child *child) {
    char fault[128];
    int status = end(child, PARTING_SECONDS);
    if (WIFSIGNALED(status))
        snprintf(fault, sizeof fault, "ended on a signal (%s)", strsignal(WTERMSIG(status)));
    else
        snprintf(fault, sizeof fault, "exited with status %d", WEXITSTATUS(status));
    return report(child, fault);
}

evo_status evo_child_say(evo_child *child, const char *line) {
    ssize_t size = (ssize_t)strlen(line);
    if (write(child->input, line, size) == size) return EVO_OK;
    return evo_child_dismiss(child, "does not read its input");
}

static int milliseconds_until(double deadline) {
    return (int)EVO_MAX(EVO_MIN((deadline - evo_seconds()) * 1000 + 1, INT32_MAX), 0);
}

bool evo_child_stirs(const evo_child *child, double deadline) {
    struct pollfd output = {.fd = child->output, .events = POLLIN};
    return poll(&output, 1, milliseconds_until(deadline)) != 0;
}

static evo_status hear_more(evo_child *child, double deadline) {
    struct pollfd streams[] = {{.fd = child->output, .events = POLLIN},
                               {.fd = child->errors, .events = POLLIN}};
    int wait = milliseconds_until(deadline);
    int ready = poll(streams, EVO_COUNT(streams), EVO_MIN(wait, LONGEST_POLL_MS));
    if (streams[1].revents) hear_errors(child);
    if (streams[0].revents) {
        char block[1 << 16];
        ssize_t size = read(child->output, block, sizeof block);
        if (size == 0) return report_death(child);
        return size < 0 ? EVO_OK : evo_bytes_append(&child->heard, block, size);
    }
    /* What it has started may keep its output open. */
    return ready == 0 && has_ended(child) ? report_death(child) : EVO_OK;
}

evo_status evo_child_hear(evo_child *child, double deadline, char **line) {
    evo_bytes *heard = &child->heard;
    for (size_t searched = child->taken;;) {
        char *newline =
            heard->size ? memchr(heard->data + searched, '\n', heard->size - searched) : NULL;
        if (newline) {
            *newline = '\0';
            *line = heard->data + child->taken;
            child->taken = newline + 1 - heard->data;
            return EVO_OK;
        }
        searched = heard->size -= child->taken;
        if (child->taken) memmove(heard->data, heard->data + child->taken, heard->size);
        child->taken = 0;
        if (heard->size > LONGEST_LINE)
            return evo_child_dismiss(child, "wrote a line of over 4 MiB");
        child->timed_out = evo_seconds() > deadline;
        if (child->timed_out || evo_check_stop() != EVO_OK)
            return evo_child_dismiss(child, "gave no answer within evaluation.timeout");
        EVO_TRY(hear_more(child, deadline));
    }
}

void evo_child_stop(evo_child *child) {
    if (child->pid) end(child, PARTING_SECONDS);
}
