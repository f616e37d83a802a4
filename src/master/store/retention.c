#include "master/store/retention.h"

#include "common/durable.h"
#include "master/store/checkpoint.h"
#include "master/store/layout.h"

#include <dirent.h>
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>

#define NAME "gen-%06" PRIu64 ".h5"

static evo_status path_of(const char *folder, uint64_t generation, evo_path *path) {
    return evo_path_print(path, "%s/" EVO_CHECKPOINTS_FOLDER "/" NAME, folder, generation);
}

static evo_status push(evo_checkpoints *checkpoints, uint64_t generation) {
    EVO_TRY(EVO_RESERVE(checkpoints->generations, checkpoints->capacity, checkpoints->count + 1));
    checkpoints->generations[checkpoints->count++] = generation;
    return EVO_OK;
}

/* Only the very name that we would write counts: a user's copy is none of ours. */
static evo_status push_if_checkpoint(evo_checkpoints *checkpoints, const char *name) {
    char ours[32];
    uint64_t generation = strtoull(name + strcspn(name, "0123456789"), NULL, 10);
    snprintf(ours, sizeof ours, NAME, generation);
    return strcmp(name, ours) == 0 ? push(checkpoints, generation) : EVO_OK;
}

static int ascending(const void *left, const void *right) {
    uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

evo_status evo_checkpoints_list(evo_checkpoints *checkpoints, const char *folder) {
    evo_path path;
    EVO_AUTO_FREE struct dirent **names = NULL;
    checkpoints->count = 0;
    EVO_TRY(evo_path_print(&path, "%s/" EVO_CHECKPOINTS_FOLDER, folder));
    int count = scandir(path.text, &names, NULL, NULL);
    if (count < 0 && errno != ENOENT)
        return evo_fail(EVO_BAD_INPUT, "cannot read %s: %s", path.text, strerror(errno));
    evo_status status = EVO_OK;
    for (int i = 0; i < count; i++) {
        if (status == EVO_OK) status = push_if_checkpoint(checkpoints, names[i]->d_name);
        free(names[i]);
    }
    if (checkpoints->count)
        qsort(checkpoints->generations, checkpoints->count, sizeof(uint64_t), ascending);
    return status;
}

static evo_status set_aside(const char *path) {
    EVO_AUTO(evo_state) state = {0};
    bool damaged;
    evo_status status = evo_checkpoint_try(path, &state, &damaged);
    if (status == EVO_OK)
        return evo_fail(EVO_BAD_INPUT, "%s is a later checkpoint, and would be lost", path);
    if (!damaged) return status;

    evo_path aside;
    EVO_TRY(evo_path_print(&aside, "%s.damaged", path));
    for (int copy = 2; evo_exists(aside.text); copy++)
        EVO_TRY(evo_path_print(&aside, "%s.damaged-%d", path, copy));
    if (rename(path, aside.text) != 0) return evo_unwritable(aside.text);
    evo_notice("the damaged checkpoint is kept as %s", aside.text);
    return evo_sync_parent(aside.text);
}

evo_status evo_checkpoints_set_aside(evo_checkpoints *checkpoints, const char *folder,
                                     uint64_t generation) {
    for (; checkpoints->count && checkpoints->generations[checkpoints->count - 1] > generation;
         checkpoints->count--) {
        evo_path path;
        EVO_TRY(path_of(folder, checkpoints->generations[checkpoints->count - 1], &path));
        EVO_TRY(set_aside(path.text));
    }
    return EVO_OK;
}

static bool is_milestone(uint64_t generation, evo_retention retention) {
    for (size_t i = 0; i < retention.earlier_count; i++)
        if (generation <= retention.earlier[i].until &&
            generation % retention.earlier[i].every == 0)
            return true;
    return retention.keep_every && generation % retention.keep_every == 0;
}

evo_status evo_checkpoints_add(evo_checkpoints *checkpoints, const char *folder,
                               uint64_t generation, evo_span checkpoint, evo_retention retention) {
    evo_path path;
    EVO_TRY(path_of(folder, generation, &path));
    EVO_TRY(evo_file_write(path.text, checkpoint));
    if (!checkpoints->count || checkpoints->generations[checkpoints->count - 1] != generation)
        EVO_TRY(push(checkpoints, generation));

    size_t kept = EVO_MIN(checkpoints->count, (size_t)EVO_MAX(retention.keep, 1));
    size_t displaced = checkpoints->count - kept;
    for (size_t i = 0; i < displaced; i++) {
        if (is_milestone(checkpoints->generations[i], retention)) continue;
        EVO_TRY(path_of(folder, checkpoints->generations[i], &path));
        EVO_TRY(evo_file_remove(path.text));
    }
    if (displaced)
        memmove(checkpoints->generations, checkpoints->generations + displaced,
                kept * sizeof(uint64_t));
    checkpoints->count = kept;
    return EVO_OK;
}

void evo_checkpoints_free(evo_checkpoints *checkpoints) {
    free(checkpoints->generations);
    *checkpoints = (evo_checkpoints){0};
}

/* Sets `overtaken` if a live run removed a checkpoint between the listing and the reading. */
static evo_status read_listed(const char *folder, evo_state *state, evo_path *file,
                              bool *overtaken) {
    EVO_AUTO(evo_checkpoints) checkpoints = {0};
    *overtaken = false;
    file->text[0] = '\0';
    EVO_TRY(evo_checkpoints_list(&checkpoints, folder));
    for (size_t i = checkpoints.count; i-- > 0;) {
        bool damaged;
        EVO_TRY(path_of(folder, checkpoints.generations[i], file));
        evo_status status = evo_checkpoint_try(file->text, state, &damaged);
        *overtaken = status != EVO_OK && !evo_exists(file->text);
        if (!damaged || *overtaken) return status;
        if (i == 0)
            return evo_fail(status, "%s has no whole checkpoint: %s", folder, evo_last_error());
        evo_notice("%s; trying the one before", evo_last_error());
    }
    return EVO_OK;
}

evo_status evo_folder_read_newest(const char *path, evo_state *state, evo_path *file) {
    enum { TRIES = 100 }; /* not for ever: a dangling link looks the same */
    evo_status status = EVO_OK;
    bool overtaken = true;
    for (int i = 0; i < TRIES && overtaken; i++)
        status = read_listed(path, state, file, &overtaken);
    return status;
}
