#include "worker/transport/launcher.h"

#include "common/file.h"

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

static long number_in(const char *variable) {
    const char *value = getenv(variable);
    return value ? strtol(value, NULL, 10) : 0;
}

/* An mpirun's own word comes first, since it may have used srun to reach its nodes. */
static const char *size_variable(void) {
    static const char *const NAMES[] = {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"};
    for (size_t i = 0; i < EVO_COUNT(NAMES); i++)
        if (getenv(NAMES[i])) return NAMES[i];
    return NULL;
}

long evo_launcher_size(void) { return size_variable() ? number_in(size_variable()) : 0; }

bool evo_launcher_connects(void) { return getenv("PMIX_RANK") || getenv("PMI_RANK"); }

static bool has_terminal(void) {
    int terminal = open("/dev/tty", O_RDONLY | O_NOCTTY | O_CLOEXEC);
    if (terminal >= 0) close(terminal);
    return terminal >= 0;
}

/* The shell of `srun --pty` is job 0 of a step. Ranks that are started from it inherit the step's
 * variables, but mpirun adds its own, and srun's have no terminal. */
static bool was_typed_in_a_step(void) {
    return getenv("SLURM_PTY_PORT") && number_in("SLURM_PROCID") == 0 &&
           number_in("SLURM_TASK_PID") != getpid() && !getenv("OMPI_COMM_WORLD_SIZE") &&
           !getenv("MPI_LOCALNRANKS") && (!evo_launcher_connects() || has_terminal());
}

/* NULL if it cannot be read, as where there is no /proc. */
static const char *find_in_proc(long process, const char *name, const char *text, evo_bytes *file) {
    evo_path path;
    file->size = 0;
    if (evo_path_print(&path, "/proc/%ld/%s", process, name) != EVO_OK ||
        evo_file_read(path.text, SIZE_MAX, file) != EVO_OK)
        return NULL;
    return memmem(file->data, file->size, text, strlen(text));
}

/* Between a launcher and its rank there may be wrappers, such as a shell or a profiler. They have
 * the rank's variables, as its children do, but they have not loaded MPI. */
static bool descends_from_a_rank(void) {
    const char *variable = getenv("PMIX_NAMESPACE") ? "PMIX_NAMESPACE" : "PMI_RANK";
    char ours[512];
    EVO_AUTO(evo_bytes) file = {0};
    if (!getenv(variable)) return false;
    snprintf(ours, sizeof ours, "%s=%s", variable, getenv(variable));
    for (long process = getppid(); find_in_proc(process, "environ", ours, &file);) {
        if (find_in_proc(process, "maps", "/libmpi", &file)) return true;
        const char *parent = find_in_proc(process, "status", "\nPPid:", &file);
        process = parent ? strtol(parent + strlen("\nPPid:"), NULL, 10) : 0;
    }
    return false;
}

bool evo_launcher_started_us(void) {
    bool several = evo_launcher_size() ? evo_launcher_size() > 1 : evo_launcher_connects();
    if (!several || was_typed_in_a_step()) return false;
    if (!descends_from_a_rank()) return true;
    evo_notice("a rank of an MPI job started this process, so it runs alone");
    return false;
}
