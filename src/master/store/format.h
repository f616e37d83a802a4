/* What the writer and the reader of checkpoints share: how a state looks in HDF5. */
#pragma once

#include "master/store/checkpoint.h"

#include <hdf5.h>

/* Attributes of the root group. */
#define EVO_VERSION_ATTRIBUTE "format_version"
#define EVO_STATE_HASH_ATTRIBUTE "state_hash"
#define EVO_CONTENT_HASH_ATTRIBUTE "content_hash"

/* One of the library's constants. */
hid_t evo_format_number_type(evo_type type);
/* A new handle. */
hid_t evo_format_text_type(size_t length);

/* HDF5 is often built without thread safety, so all calls lie between these two. */
void evo_hdf5_enter(void);
void evo_hdf5_leave(void);

/* A handle of any kind. `EVO_AUTO(evo_hid) space = ...` closes it with its scope; one whose close
 * writes to a file is closed by evo_hid_close, which tells whether that went well. */
typedef hid_t evo_hid;
bool evo_hid_close(evo_hid *handle);
static inline void evo_hid_free(evo_hid *handle) { evo_hid_close(handle); }

/* The failure, in HDF5's own words, of the call that has just returned a negative value. */
evo_status evo_hdf5_failure(evo_status status);
