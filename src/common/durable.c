#include "common/durable.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

evo_status evo_unwritable(const char *path) {
    return evo_fail(EVO_FAILED, "cannot write %s: %s", path, strerror(errno));
}

static evo_status parent_of(const char *path, evo_path *parent) {
    const char *slash = strrchr(path, '/');
    if (!slash) return evo_path_print(parent, ".");
    return evo_path_print(parent, "%.*s", (int)EVO_MAX(slash - path, 1), path);
}

static bool write_all(int file, evo_span contents) {
    while (contents.size) {
        ssize_t written = write(file, contents.data, EVO_MIN(contents.size, 1 << 30));
        if (written < 0 && errno != EINTR) return false;
        if (written > 0) evo_span_take(&contents, written, 1);
    }
    return true;
}

/* Pipes, devices and the folders of some file systems have nothing to sync. */
static bool synced(int file) { return fsync(file) == 0 || errno == EINVAL || errno == ENOTSUP; }

/* NFS may report a full disk only on closing. */
static evo_status finish(int file, bool ok, const char *path) {
    evo_status status = ok ? EVO_OK : evo_unwritable(path);
    return close(file) != 0 && ok ? evo_unwritable(path) : status;
}

evo_status evo_sync_parent(const char *path) {
    evo_path parent;
    EVO_TRY(parent_of(path, &parent));
    int folder = open(parent.text, O_RDONLY | O_CLOEXEC);
    if (folder < 0) return errno == EACCES ? EVO_OK : evo_unwritable(path); /* a drop box */
    return finish(folder, synced(folder), path);
}

evo_status evo_file_append(const char *path, evo_span contents) {
    int file = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    if (file < 0) return evo_unwritable(path);
    off_t end = lseek(file, 0, SEEK_END);
    evo_status status = finish(file, write_all(file, contents) && synced(file), path);
    if (status != EVO_OK && end >= 0 && truncate(path, end) != 0 && errno != EINVAL)
        return evo_fail(status, "%s; its last line may be torn", evo_last_error());
    return status;
}

static evo_status open_temporary(const char *path, evo_path *temporary, int *file) {
    static atomic_uint serial;
    evo_path parent;
    EVO_TRY(parent_of(path, &parent));
    do {
        EVO_TRY(evo_path_print(temporary, "%s/.evocade-%ld-%u.tmp", parent.text, (long)getpid(),
                               atomic_fetch_add(&serial, 1)));
        *file = open(temporary->text, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    } while (*file < 0 && errno == EEXIST);
    return *file < 0 ? evo_unwritable(path) : EVO_OK;
}

static evo_status replace(const char *path, const struct stat *old, evo_span contents) {
    evo_path temporary;
    int file;
    EVO_TRY(open_temporary(path, &temporary, &file));
    if (old) fchmod(file, old->st_mode & 0777); /* not every file system has modes */
    evo_status status = finish(file, write_all(file, contents) && synced(file), path);
    if (status == EVO_OK && rename(temporary.text, path) != 0) status = evo_unwritable(path);
    if (status == EVO_OK) return evo_sync_parent(path);
    unlink(temporary.text);
    return status;
}

/* These may lead to a regular file that the shell has opened for us. */
static bool names_a_descriptor(const char *path) {
    return strncmp(path, "/dev/std", 8) == 0 || strncmp(path, "/dev/fd/", 8) == 0;
}

evo_status evo_file_write(const char *path, evo_span contents) {
    struct stat old;
    evo_path target;
    if (stat(path, &old) != 0) return replace(path, NULL, contents);
    if (!S_ISREG(old.st_mode) || names_a_descriptor(path)) return evo_file_append(path, contents);
    return replace(realpath(path, target.text) ? target.text : path, &old, contents);
}

evo_status evo_file_remove(const char *path) {
    if (unlink(path) == 0 || errno == ENOENT) return EVO_OK;
    return evo_fail(EVO_FAILED, "cannot remove %s: %s", path, strerror(errno));
}

evo_status evo_make_folders(const char *path) {
    evo_path part;
    size_t end = 0;
    do {
        end += strspn(path + end, "/");
        end += strcspn(path + end, "/");
        EVO_TRY(evo_path_print(&part, "%.*s", (int)end, path));
        if (evo_is_folder(part.text)) continue;
        /* The runs of a sweep make their common parent at the same moment. */
        if (mkdir(part.text, 0777) != 0 && !(errno == EEXIST && evo_is_folder(part.text)))
            return evo_fail(errno == EEXIST ? EVO_BAD_INPUT : EVO_FAILED,
                            "cannot make the folder %s: %s", part.text, strerror(errno));
        EVO_TRY(evo_sync_parent(part.text));
    } while (path[end]);
    return EVO_OK;
}
