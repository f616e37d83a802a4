#include "master/store/folder.h"

#include "common/durable.h"
#include "master/store/checkpoint.h"
#include "master/store/layout.h"
#include "master/store/lock.h"
#include "master/store/retention.h"
#include "master/store/rows.h"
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
    evo_checkpoints checkpoints; /* with `retention`, the writer's, except after a flush */
    evo_retention retention;
};

static bool has(const char *folder, const char *name) {
    evo_path path;
    return evo_path_print(&path, "%s/%s", folder, name) == EVO_OK && evo_exists(path.text);
}

bool evo_folder_has_begun(const char *path) {
    evo_path history;
    EVO_AUTO(evo_checkpoints) checkpoints = {0};
    return has(path, EVO_IDENTITY_FILE) ||
           (evo_path_print(&history, "%s/" EVO_HISTORY_FILE, path) == EVO_OK &&
            evo_rows_start_with(history.text, EVO_HISTORY_COLUMNS)) ||
           (evo_checkpoints_list(&checkpoints, path) == EVO_OK && checkpoints.count);
}

bool evo_folder_has_run(const char *path) {
    static const char *const SIGNS[] = {EVO_CONFIG_FILE, EVO_HISTORY_FILE, EVO_CHECKPOINTS_FOLDER};
    for (size_t i = 0; i < EVO_COUNT(SIGNS); i++)
        if (has(path, SIGNS[i])) return true;
    return false;
}

static const char *const RECORDS[] = {EVO_HISTORY_FILE, EVO_CHAMPION_FILE, EVO_CHAMPIONS_FILE,
                                      EVO_FRONT_FILE,   EVO_RESULT_FILE,   EVO_START_FILE};

evo_status evo_folder_refuse_overwriting(const char *path) {
    for (size_t i = 0; i < EVO_COUNT(RECORDS); i++)
        if (has(path, RECORDS[i]) && !evo_folder_has_begun(path))
            return evo_fail(EVO_BAD_INPUT,
                            "a new run would overwrite %s/%s; move it, or choose another folder",
                            path, RECORDS[i]);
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
    return evo_checkpoints_add(&folder->checkpoints, folder->path.text, entry->generation,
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

evo_status evo_folder_copy(evo_folder *folder, const char *from, const char *name, const char *to) {
    evo_path file;
    EVO_AUTO(evo_bytes) contents = {0};
    EVO_TRY(evo_path_print(&file, "%s/%s", from, name));
    if (!evo_exists(file.text)) return EVO_OK;
    EVO_TRY(evo_file_read(file.text, SIZE_MAX, &contents));
    return evo_folder_write(folder, to, evo_bytes_span(&contents));
}

evo_status evo_folder_unused_name(const evo_folder *folder, const char *name, evo_path *unused) {
    const char *dot = strrchr(name, '.');
    int stem = (int)(dot ? (size_t)(dot - name) : strlen(name));
    EVO_TRY(evo_path_print(unused, "%s", name));
    for (int copy = 2; has(folder->path.text, unused->text); copy++)
        EVO_TRY(evo_path_print(unused, "%.*s-%d%s", stem, name, copy, name + stem));
    return EVO_OK;
}

static evo_status copy_records_aside(evo_folder *folder) {
    evo_path aside, to;
    EVO_TRY(evo_folder_unused_name(folder, EVO_SET_ASIDE_FOLDER, &aside));
    EVO_TRY(evo_folder_make_inside(folder, aside.text));
    for (size_t i = 0; i < EVO_COUNT(RECORDS); i++) {
        EVO_TRY(evo_path_print(&to, "%s/%s", aside.text, RECORDS[i]));
        EVO_TRY(evo_folder_copy(folder, folder->path.text, RECORDS[i], to.text));
    }
    evo_notice("the run's records hold more than its checkpoints do, so a copy is kept in %s",
               inside(folder, aside.text).text);
    return EVO_OK;
}

evo_status evo_folder_set_aside(evo_folder *folder, uint64_t generation, const char *header,
                                uint64_t every) {
    const char *path = folder->path.text;
    evo_rows_loss rows, champions;
    EVO_TRY(evo_rows_find_loss(inside(folder, EVO_HISTORY_FILE).text, generation, header, &rows));
    EVO_TRY(
        evo_rows_find_loss(inside(folder, EVO_CHAMPIONS_FILE).text, generation, "", &champions));
    /* A finished run's last champion is crowned in the generation after its last. */
    uint64_t last = EVO_MAX(rows.last, champions.last > generation + 1 ? champions.last : 0);
    /* One checkpoint may be on its way to the disk while the generations of the next are played. */
    bool beyond_a_kill = last > generation + 2 * every, finished = has(path, EVO_RESULT_FILE);
    if (!generation && (finished || (every && beyond_a_kill)))
        return evo_fail(EVO_BAD_INPUT,
                        "%s has trained, but its checkpoints are gone, so it cannot go on. Put one "
                        "back, or start a new run from its champion with method.start_from",
                        path);
    bool restarts =
        !generation && (last || has(path, EVO_CHAMPION_FILE) || has(path, EVO_FRONT_FILE));
    if (beyond_a_kill || restarts || (finished && last) || rows.other_lines ||
        champions.other_lines)
        return copy_records_aside(folder);
    return EVO_OK;
}

evo_status evo_folder_rewind(evo_folder *folder, uint64_t generation, const char *header,
                             evo_retention retention) {
    const evo_path checkpoints = inside(folder, EVO_CHECKPOINTS_FOLDER);
    EVO_TRY(take_turn(folder));
    folder->retention = retention;
    remove_temporaries(folder->path.text);
    remove_temporaries(checkpoints.text);
    remove_temporaries(inside(folder, EVO_SET_ASIDE_FOLDER).text);
    EVO_TRY(evo_make_folders(checkpoints.text));
    EVO_TRY(evo_checkpoints_list(&folder->checkpoints, folder->path.text));
    EVO_TRY(evo_checkpoints_set_aside(&folder->checkpoints, folder->path.text, generation));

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

evo_path evo_folder_path_of(const evo_folder *folder, const char *name) {
    return inside(folder, name);
}

double evo_folder_seconds(evo_folder *folder) { return evo_writer_seconds(folder->writer); }

void evo_folder_close(evo_folder *folder) {
    if (!folder) return;
    evo_writer_stop(folder->writer);
    evo_lock_release(folder->lock);
    evo_checkpoints_free(&folder->checkpoints);
    free(folder);
}
