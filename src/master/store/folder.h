/* A run's folder. Only rank 0 touches it. */
#pragma once

#include "common/file.h"
#include "common/state.h"

/* Reading, which is safe beside a live run. */

/* Whether it has the settings or the records of a run. The settings may be a user's own file. */
bool evo_folder_has_run(const char *path);
/* Whether it has a file that only a run writes. */
bool evo_folder_has_begun(const char *path);
/* Refuses a folder in which no run has begun, but which has a file that one would replace. */
evo_status evo_folder_refuse_overwriting(const char *path);
bool evo_folder_is_live(const char *path);
/* The newest whole checkpoint. Damaged ones are kept, reported by a notice and passed over.
 * `file` is set empty if no checkpoint was written yet; it is an error if all are damaged. */
evo_status evo_folder_read_newest(const char *path, evo_state *state, evo_path *file);

/* Writing. */

typedef struct evo_folder evo_folder;

/* The checkpoints whose generation is a multiple of `every`, and at most `until`. */
typedef struct evo_milestones {
    uint64_t every, until;
} evo_milestones;

typedef struct evo_retention {
    int keep;       /* the newest this many checkpoints */
    int keep_every; /* and those whose generation is a multiple of this; 0 for none */
    const evo_milestones
        *earlier; /* and those that earlier settings kept; they outlive the folder */
    size_t earlier_count;
} evo_retention;

/* Makes a folder under runs/ whose name starts with the words of `title`, and points runs/latest at
 * it. */
evo_status evo_folder_make_new(const char *title, evo_path *path);
/* Makes the folder if need be, proves it writable, and locks it against a second live run. */
evo_status evo_folder_open(const char *path, evo_folder **folder);
/* Before a rewind: copies the records into a new folder inside, if the rewind would cut off more
 * than a kill leaves unsaved with a checkpoint `every` so many generations. Refuses to start a run
 * again that has lost all its checkpoints. */
evo_status evo_folder_set_aside(evo_folder *folder, uint64_t generation, const char *header,
                                uint64_t every);
/* Readies the folder to go on after `generation`, which is 0 for a new run: removes result.json,
 * cuts the later rows off history.csv and champions.jsonl, and starts a missing history with
 * `header`. A row starts with its generation, as `12,` or `{"generation":12,`. */
evo_status evo_folder_rewind(evo_folder *folder, uint64_t generation, const char *header,
                             evo_retention retention);

/* What one generation adds. Empty parts are left out. */
typedef struct evo_entry {
    uint64_t generation;
    evo_bytes history;   /* lines for history.csv */
    evo_bytes champions; /* lines for champions.jsonl */
    evo_bytes champion;  /* the new champion.json */
    evo_bytes front;     /* the new front.csv */
    /* checkpoints/gen-NNNNNN.h5, renamed into place after the rest is on disk: as the file's bytes,
     * or as a state for the background thread to encode, if no other code can be using HDF5. */
    evo_bytes checkpoint;
    evo_state state;
} evo_entry;

static inline bool evo_entry_has_checkpoint(const evo_entry *entry) {
    return entry->checkpoint.size || entry->state.count;
}

void evo_entry_free(evo_entry *entry);

/* Takes over the entry's contents, and writes them in the background. Waits while an earlier
 * checkpoint is unwritten. Returns the first failure of any earlier entry. */
evo_status evo_folder_submit(evo_folder *folder, evo_entry *entry);
/* Only that wait. Call it before a state is made, so that memory never holds two. */
void evo_folder_await_checkpoint(evo_folder *folder);
/* Waits until all that was submitted is on disk. */
evo_status evo_folder_flush(evo_folder *folder);
/* Replaces one file of the folder, atomically and durably, after a flush. */
evo_status evo_folder_write(evo_folder *folder, const char *name, evo_span contents);
/* Copies the file of that name from another folder, if that has one. `to` may have a path inside.
 */
evo_status evo_folder_copy(evo_folder *folder, const char *from, const char *name, const char *to);
/* The first of STEM.ENDING, STEM-2.ENDING and so on that the folder does not have. */
evo_status evo_folder_unused_name(const evo_folder *folder, const char *name, evo_path *unused);
evo_status evo_folder_make_inside(evo_folder *folder, const char *name);
/* The full path of a file inside, which holds even if runs/latest moves. */
evo_path evo_folder_path_of(const evo_folder *folder, const char *name);
/* Time that the background thread has spent writing. */
double evo_folder_seconds(evo_folder *folder);
/* Unlocks the folder. Takes NULL. Flush first, to hear of failures. */
void evo_folder_close(evo_folder *folder);
