/* What the writer and the reader of checkpoints share: how a state looks in HDF5. */
#pragma once

#include "master/store/checkpoint.h"

#include <hdf5.h>

/* Attributes of the root group. */
#define EVO_VERSION_ATTRIBUTE "format_version"
#define EVO_STATE_HASH_ATTRIBUTE "state_hash"
#define EVO_CONTENT_HASH_ATTRIBUTE "content_hash"

/* It follows HDF5's own bytes, which ignores it. HDF5 leaks on meeting damage, and then complains
 * at its host's exit, so this keeps a damaged file from it. Files of up to 0.2.0 have none, and nor
 * has one that was opened for writing. */
typedef struct evo_trailer {
    char mark[8];
    uint64_t hash; /* of all before the trailer */
} evo_trailer;

static inline evo_trailer evo_trailer_for(const void *bytes, size_t size) {
    return (evo_trailer){"evocade", evo_hash(0, bytes, size)};
}

/* One of the library's constants. */
hid_t evo_format_number_type(evo_type type);
/* A new handle. */
hid_t evo_format_text_type(size_t length);

/* All calls lie between these two. They keep our threads apart, since HDF5 is often built without
 * thread safety, and silence its error printer only meanwhile, since a host program shares it. */
void evo_hdf5_enter(void);
void evo_hdf5_leave(void);

/* A handle of any kind. `EVO_AUTO(evo_hid) space = ...` closes it with its scope; one whose close
 * writes to a file is closed by evo_hid_close, which tells whether that went well. */
typedef hid_t evo_hid;
bool evo_hid_close(evo_hid *handle);
static inline void evo_hid_free(evo_hid *handle) { evo_hid_close(handle); }

/* New file access properties under which the file EVO_MEMORY_FILE is `image`. HDF5 then never
 * meets the disk: it does not recover from a failed write, and it locks the files that it opens.
 * An image that is not empty is read in place. */
evo_status evo_hdf5_in_memory(evo_bytes *image, evo_hid *access);
/* A path that cannot exist: HDF5 would first look for a file of that name. */
#define EVO_MEMORY_FILE "/dev/null/checkpoint"

#define EVO_HDF5_TRY(call) EVO_TRY((call) < 0 ? evo_hdf5_failure(EVO_FAILED) : EVO_OK)

/* The failure, in HDF5's own words, of the call that has just returned a negative value. A lack of
 * memory is always EVO_FAILED. */
evo_status evo_hdf5_failure(evo_status status);
