#include "master/store/folder.h"

#include "common/durable.h"
#include "master/store/checkpoint.h"
#include "master/store/layout.h"
#include "master/store/lock.h"
#include "master/store/rows.h"
#include "master/store/shelf.h"
#include "master/store/writer.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

struct evo_folder {
    evo_path path;
    evo_lock *lock;
    evo_writer *writer;
    evo_shelf shelf; /* with `retention`, the writer's, except after a flush */
    evo_retention retention;
};

static bool has(const char *folder, const char *name) {
    evo_path path;
    return evo_path_print(&path, "%s/%s", folder, name) == EVO_OK && evo_exists(path.text);
}

static bool has_begun(const char *path) {
    return has(path, EVO_HISTORY_FILE) || has(path, EVO_CHECKPOINTS_FOLDER);
}

bool evo_folder_has_run(const char *path) { return has(path, EVO_CONFIG_FILE) || has_begun(path); }

evo_status evo_folder_refuse_keepsakes(const char *path) {
    static const char *const NAMES[] = {EVO_CHAMPION_FILE, EVO_CHAMPIONS_FILE, EVO_FRONT_FILE,
                                        EVO_RESULT_FILE};
    for (size_t i = 0; i < EVO_COUNT(NAMES); i++)
        if (has(path, NAMES[i]) && !has_begun(path))
            return evo_fail(EVO_BAD_INPUT,
                            "a new run would overwrite %s/%s; move it, or choose another folder",
                            path, NAMES[i]);
    return EVO_OK;
}

bool evo_folder_is_live(const char *path) { return evo_lock_is_held(path); }

static void point_latest_at(const char *name) {
    static const char latest[] = "runs/latest";
    struct stat old;
    if (lstat(latest, &old) == 0 && S_ISLNK(old.st_mode)) unlink(latest);
    if (symlink(name, latest) != 0)
        evo_notice("cannot point %s at %s: %s", latest, name, strerror(errno));
}

/* A user's game may call itself "ALE/Pong-v5" or "./simulator". What is left needs no quoting in a
 * shell, and starts with neither a dot nor a dash. */
static void keep_plain_words(const char *text, evo_path *words) {
    static const char PLAIN[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_";
    char *const start = words->text, *end = start;
    for (; *text && end + 1 < start + sizeof words->text; text++) {
        if (strchr(PLAIN, *text))
            *end++ = *text;
        else if (end > start && end[-1] != '-')
            *end++ = '-';
    }
    *end = '\0';
}

evo_status evo_folder_make_new(const char *title, evo_path *path) {
    evo_path stem;
    keep_plain_words(title, &stem);
    char when[32];
    struct tm local;
    time_t now = time(NULL);
    strftime(when, sizeof when, "%Y%m%d-%H%M%S", localtime_r(&now, &local));
    EVO_TRY(evo_make_folders("runs"));
    EVO_TRY(evo_path_print(path, "runs/%s-%s", stem.text, when));
    for (int copy = 2; mkdir(path->text, 0777) != 0; copy++) {
        if (errno != EEXIST) return evo_unwritable(path->text);
        EVO_TRY(evo_path_print(path, "runs/%s-%s-%d", stem.text, when, copy));
    }
    point_latest_at(path->text + strlen("runs/"));
    return evo_sync_parent(path->text);
}

/* No name of ours is so long that it overflows: evo_folder_open left room. */
static evo_path inside(const evo_folder *folder, const char *name) {
    evo_path path;
    evo_path_print(&path, "%s/%s", folder->path.text, name);
    return path;
}

static evo_status put(const evo_folder *folder, const char *name,
                      evo_status how(const char *, evo_span), const evo_bytes *contents) {
    return contents->size ? how(inside(folder, name).text, evo_bytes_span(contents)) : EVO_OK;
}

/* The checkpoint comes last. So the other files are never behind it, and a rewind mends their being
 * ahead. */
static evo_status write_entry(void *context, const evo_entry *entry) {
    evo_folder *folder = context;
    EVO_TRY(evo_lock_confirm(folder->lock));
    EVO_TRY(put(folder, EVO_HISTORY_FILE, evo_file_append, &entry->history));
    EVO_TRY(put(folder, EVO_CHAMPIONS_FILE, evo_file_append, &entry->champions));
    EVO_TRY(put(folder, EVO_CHAMPION_FILE, evo_file_write, &entry->champion));
    EVO_TRY(put(folder, EVO_FRONT_FILE, evo_file_write, &entry->front));
    if (!evo_entry_has_checkpoint(entry)) return EVO_OK;
    EVO_AUTO(evo_bytes) encoded = {0};
    if (entry->state.count) EVO_TRY(evo_checkpoint_encode(&entry->state, &encoded));
    return evo_shelf_add(&folder->shelf, folder->path.text, entry->generation,
                         evo_bytes_span(encoded.size ? &encoded : &entry->checkpoint),
                         folder->retention);
}

static evo_status open_parts(const char *path, evo_folder *folder) {
    enum { ROOM_FOR_NAMES = 128 };
    EVO_TRY(evo_make_folders(path));
    /* Resolved, because the next run moves runs/latest. */
    if (!realpath(path, folder->path.text)) return evo_unwritable(path);
    if (strlen(folder->path.text) + ROOM_FOR_NAMES > sizeof folder->path.text)
        return evo_fail(EVO_BAD_INPUT, "the path %.80s... is too long", folder->path.text);
    EVO_TRY(evo_lock_take(folder->path.text, &folder->lock));
    return evo_writer_start(write_entry, folder, &folder->writer);
}

evo_status evo_folder_open(const char *path, evo_folder **folder) {
    evo_folder *made;
    EVO_TRY(EVO_NEW(made, 1));
    evo_status status = open_parts(path, made);
    if (status == EVO_OK)
        *folder = made;
    else
        evo_folder_close(made);
    return status;
}

static void remove_temporaries(const char *path) {
    DIR *names = opendir(path);
    if (!names) return;
    for (const struct dirent *name; (name = readdir(names));)
        if (fnmatch(EVO_TEMPORARY_PATTERN, name->d_name, 0) == 0)
            unlinkat(dirfd(names), name->d_name, 0);
    closedir(names);
}

static evo_status take_turn(evo_folder *folder) {
    EVO_TRY(evo_folder_flush(folder));
    return evo_lock_confirm(folder->lock);
}

evo_status evo_folder_rewind(evo_folder *folder, uint64_t generation, const char *header,
                             evo_retention retention) {
    const evo_path checkpoints = inside(folder, EVO_CHECKPOINTS_FOLDER);
    EVO_TRY(take_turn(folder));
    folder->retention = retention;
    remove_temporaries(folder->path.text);
    remove_temporaries(checkpoints.text);
    EVO_TRY(evo_make_folders(checkpoints.text));
    EVO_TRY(evo_shelf_list(&folder->shelf, folder->path.text));
    EVO_TRY(evo_shelf_set_aside(&folder->shelf, folder->path.text, generation));

    EVO_TRY(evo_file_remove(inside(folder, EVO_RESULT_FILE).text));
    if (generation == 0) {
        EVO_TRY(evo_file_remove(inside(folder, EVO_CHAMPION_FILE).text));
        EVO_TRY(evo_file_remove(inside(folder, EVO_FRONT_FILE).text));
    }
    EVO_TRY(evo_sync_parent(checkpoints.text));
    EVO_TRY(evo_rows_rewind(inside(folder, EVO_HISTORY_FILE).text, generation, header));
    return evo_rows_rewind(inside(folder, EVO_CHAMPIONS_FILE).text, generation, "");
}

evo_status evo_folder_submit(evo_folder *folder, evo_entry *entry) {
    return evo_writer_submit(folder->writer, entry);
}

void evo_folder_await_checkpoint(evo_folder *folder) {
    evo_writer_await_checkpoint(folder->writer);
}

evo_status evo_folder_flush(evo_folder *folder) { return evo_writer_flush(folder->writer); }

evo_status evo_folder_write(evo_folder *folder, const char *name, evo_span contents) {
    EVO_TRY(take_turn(folder));
    return evo_file_write(inside(folder, name).text, contents);
}

evo_status evo_folder_make_inside(evo_folder *folder, const char *name) {
    EVO_TRY(take_turn(folder));
    return evo_make_folders(inside(folder, name).text);
}

double evo_folder_seconds(evo_folder *folder) { return evo_writer_seconds(folder->writer); }

void evo_folder_close(evo_folder *folder) {
    if (!folder) return;
    evo_writer_stop(folder->writer);
    evo_lock_release(folder->lock);
    evo_shelf_free(&folder->shelf);
    free(folder);
}
