/* Preloaded, this makes the disk under the folder FAULTY_FOLDER misbehave.
 *
 *   FAULTY_AT=N        the Nth call that changes anything there goes wrong, as FAULTY_HOW says:
 *     once               it fails
 *     full               it fails, and so does every later call that needs room
 *     kill               the process dies (a write is half done first, in all three)
 *   FAULTY_LOG=FILE    lists those calls, a line each
 *   FAULTY_NO_FLOCK=1  flock is missing, as on some Lustre mounts
 *   FAULTY_HOST=NAME   the process seems to be on another node
 */
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier)
#undef _FORTIFY_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define REAL(name) ((__typeof__(&(name)))dlsym(RTLD_NEXT, #name))

static const char *setting(const char *name) {
    const char *value = getenv(name);
    return value ? value : "";
}

static bool goes_wrong(const char *call, const char *path, bool needs_room) {
    static atomic_long calls;
    const char *folder = setting("FAULTY_FOLDER");
    if (!*folder || strncmp(path, folder, strlen(folder)) != 0) return false;
    long number = ++calls, at = strtol(setting("FAULTY_AT"), NULL, 10);
    FILE *log = fopen(setting("FAULTY_LOG"), "a");
    if (log) {
        fprintf(log, "%s %s\n", call, path);
        fclose(log);
    }
    bool stays_full = needs_room && strcmp(setting("FAULTY_HOW"), "full") == 0;
    return at && (number == at || (number > at && stays_full));
}

static bool goes_wrong_on(const char *call, int file, bool needs_room) {
    char link[32], path[PATH_MAX] = "";
    snprintf(link, sizeof link, "/proc/self/fd/%d", file);
    return readlink(link, path, sizeof path - 1) > 0 && goes_wrong(call, path, needs_room);
}

static int fail(void) {
    if (strcmp(setting("FAULTY_HOW"), "kill") == 0) raise(SIGKILL);
    errno = ENOSPC;
    return -1;
}

int open(const char *path, int flags, ...) {
    if (!(flags & O_CREAT)) return REAL(open)(path, flags);
    va_list arguments;
    va_start(arguments, flags);
    int mode = va_arg(arguments, int);
    va_end(arguments);
    return goes_wrong("create", path, true) ? fail() : REAL(open)(path, flags, mode);
}

ssize_t write(int file, const void *data, size_t size) {
    if (!goes_wrong_on("write", file, true)) return REAL(write)(file, data, size);
    REAL(write)(file, data, size / 2);
    return fail();
}

int close(int file) {
    bool wrong =
        (fcntl(file, F_GETFL) & O_ACCMODE) == O_WRONLY && goes_wrong_on("close", file, true);
    int result = REAL(close)(file);
    return wrong ? fail() : result;
}

/* Only counted: no test cuts the power. */
int fsync(int file) { return goes_wrong_on("fsync", file, true) ? fail() : 0; }

int ftruncate(int file, off_t size) {
    return goes_wrong_on("truncate", file, false) ? fail() : REAL(ftruncate)(file, size);
}

int rename(const char *from, const char *to) {
    return goes_wrong("rename", to, true) ? fail() : REAL(rename)(from, to);
}

int mkdir(const char *path, mode_t mode) {
    return goes_wrong("mkdir", path, true) ? fail() : REAL(mkdir)(path, mode);
}

int unlink(const char *path) {
    return goes_wrong("unlink", path, false) ? fail() : REAL(unlink)(path);
}

int flock(int file, int operation) {
    if (!*setting("FAULTY_NO_FLOCK")) return REAL(flock)(file, operation);
    errno = ENOSYS;
    return -1;
}

int gethostname(char *name, size_t size) {
    if (!*setting("FAULTY_HOST")) return REAL(gethostname)(name, size);
    snprintf(name, size, "%s", setting("FAULTY_HOST"));
    return 0;
}
