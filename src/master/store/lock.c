#include "master/store/lock.h"

#include "common/durable.h"
#include "common/thread.h"
#include "common/wording.h"
#include "master/store/layout.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    TOUCH_MS = 1000,
    SILENCE_MS = 10000, /* an owner that touches nothing for so long is taken for dead */
    GRACE_MS = 3000,    /* ranks outlive their killed launcher by a moment */
    LOOK_MS = 50,
    HOST_SIZE = 256,
};

typedef struct owner_name {
    char text[HOST_SIZE + 64];
} owner_name;

struct evo_lock {
    evo_path path;
    owner_name owner;
    int file;
    evo_ticker toucher;
};

static owner_name name_self(void) {
    char host[HOST_SIZE] = "";
    owner_name self;
    gethostname(host, sizeof host - 1);
    snprintf(self.text, sizeof self.text, "process %ld on %s\n", (long)getpid(), host);
    return self;
}

/* An empty name comes of a kill between making the file and writing it. */
static bool is_on_this_host(const owner_name *owner) {
    owner_name self = name_self();
    const char *host = strstr(owner->text, " on ");
    return !host || strcmp(host, strstr(self.text, " on ")) == 0;
}

typedef struct sighting {
    enum { NO_OWNER, ALIVE, DEAD, UNCERTAIN } verdict;
    owner_name owner;
    time_t touched;
} sighting;

/* Opens the file afresh, which makes NFS ask its server. */
static sighting look(const char *path) {
    sighting seen = {.verdict = UNCERTAIN};
    struct stat status;
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0) {
        if (errno == ENOENT) seen.verdict = NO_OWNER;
        if (stat(path, &status) == 0) seen.touched = status.st_mtime; /* another user's */
        return seen;
    }
    if (fstat(file, &status) == 0) seen.touched = status.st_mtime;
    if (read(file, seen.owner.text, sizeof seen.owner.text - 1) >= 0 &&
        is_on_this_host(&seen.owner)) {
        if (flock(file, LOCK_SH | LOCK_NB) == 0)
            seen.verdict = DEAD;
        else if (errno == EWOULDBLOCK)
            seen.verdict = ALIVE;
    }
    close(file);
    return seen;
}

static evo_status in_use(const char *folder, sighting seen) {
    seen.owner.text[strcspn(seen.owner.text, "\n")] = '\0';
    return evo_fail(EVO_BAD_INPUT,
                    "%s is in use by a live run (%s): wait for it or stop it, or choose another "
                    "folder%s",
                    folder, *seen.owner.text ? seen.owner.text : "just starting",
                    evo_wording(" with --out", ""));
}

/* Watches the owner until it is known to be gone. No two clocks are compared. */
static evo_status outlast_owner(const char *folder, const char *path) {
    const sighting first = look(path);
    for (int waited = 0;; waited += LOOK_MS) {
        sighting seen = look(path);
        if (seen.verdict == NO_OWNER) return EVO_OK;
        if (seen.verdict == DEAD) return evo_file_remove(path);
        if ((seen.verdict == ALIVE || seen.touched != first.touched) && waited >= GRACE_MS)
            return in_use(folder, seen);
        if (waited >= SILENCE_MS) return evo_file_remove(path);
        if (waited == GRACE_MS)
            evo_notice("%s was left locked; going on in %d s unless that run shows life", folder,
                       (SILENCE_MS - GRACE_MS) / 1000);
        poll(NULL, 0, LOOK_MS);
    }
}

static void touch(void *file) { futimens(*(const int *)file, NULL); }

/* A forked process shares the flock, and would hold it after the run has died. */
static atomic_int locked_file = -1;

static void drop_in_child(void) {
    int file = atomic_exchange(&locked_file, -1);
    if (file >= 0) close(file);
}

static int fork_error;
static void watch_forks(void) { fork_error = pthread_atfork(NULL, NULL, drop_in_child); }

static evo_status acquire(const char *folder, evo_lock *lock) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    const char *path = lock->path.text;
    if (pthread_once(&once, watch_forks) != 0 || fork_error)
        return evo_fail(EVO_FAILED, "out of memory");
    EVO_TRY(evo_path_print(&lock->path, "%s/" EVO_LOCK_FILE, folder));
    /* Always a new file, which no flock of a dead node can cling to. */
    for (int tries = 0;; tries++) {
        lock->file = open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (lock->file >= 0) break;
        if (errno != EEXIST || tries == 10) return evo_unwritable(folder);
        EVO_TRY(outlast_owner(folder, path));
    }
    locked_file = lock->file;
    flock(lock->file, LOCK_EX); /* where there is none, the touches serve alone */
    ssize_t size = strlen(lock->owner.text);
    if (write(lock->file, lock->owner.text, size) != size || fsync(lock->file) != 0) {
        evo_status status = evo_unwritable(folder);
        unlink(path);
        return status;
    }
    lock->toucher = (evo_ticker){.tick = touch, .context = &lock->file, .pause_ms = TOUCH_MS};
    return evo_ticker_start(&lock->toucher);
}

evo_status evo_lock_take(const char *folder, evo_lock **lock) {
    evo_lock *made;
    EVO_TRY(EVO_NEW(made, 1));
    *made = (evo_lock){.owner = name_self(), .file = -1};
    evo_status status = acquire(folder, made);
    if (status == EVO_OK)
        *lock = made;
    else
        evo_lock_release(made);
    return status;
}

static bool is_ours(const evo_lock *lock) {
    return strcmp(look(lock->path.text).owner.text, lock->owner.text) == 0;
}

evo_status evo_lock_confirm(const evo_lock *lock) {
    if (is_ours(lock)) return EVO_OK;
    return evo_fail(EVO_FAILED,
                    "%s is no longer this run's: another run took the folder over, or it was moved "
                    "or removed",
                    lock->path.text);
}

void evo_lock_release(evo_lock *lock) {
    if (!lock) return;
    evo_ticker_stop(&lock->toucher);
    if (lock->file >= 0) {
        if (is_ours(lock)) unlink(lock->path.text);
        locked_file = -1;
        close(lock->file);
    }
    free(lock);
}

bool evo_lock_is_held(const char *folder) {
    evo_path path;
    if (evo_path_print(&path, "%s/" EVO_LOCK_FILE, folder) != EVO_OK) return false;
    sighting seen = look(path.text);
    return seen.verdict == ALIVE ||
           (seen.verdict == UNCERTAIN && time(NULL) - seen.touched < SILENCE_MS / 1000);
}
