#include "master/store/format.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>

static pthread_mutex_t library = PTHREAD_MUTEX_INITIALIZER;

evo_hash_text evo_hash_as_text(uint64_t hash) {
    evo_hash_text digits;
    snprintf(digits.text, sizeof digits.text, "%016" PRIx64, hash);
    return digits;
}

hid_t evo_format_number_type(evo_type type) {
    const hid_t types[] = {
        [EVO_TEXT] = H5I_INVALID_HID, [EVO_U8] = H5T_STD_U8LE,   [EVO_I32] = H5T_STD_I32LE,
        [EVO_U32] = H5T_STD_U32LE,    [EVO_U64] = H5T_STD_U64LE, [EVO_F32] = H5T_IEEE_F32LE,
        [EVO_F64] = H5T_IEEE_F64LE,
    };
    return types[type];
}

/* Of fixed length, its NUL included: strings of variable length live in a heap that has no
 * checksum. */
hid_t evo_format_text_type(size_t length) {
    evo_hid type = H5Tcopy(H5T_C_S1);
    if (H5Tset_size(type, length + 1) < 0 || H5Tset_cset(type, H5T_CSET_UTF8) < 0)
        evo_hid_close(&type);
    return type;
}

void evo_hdf5_enter(void) {
    pthread_mutex_lock(&library);
    /* The library's own clean-up at exit can crash or loop after a failed call. Asking twice is
     * refused, and harmless. */
    H5dont_atexit();
    H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
}

void evo_hdf5_leave(void) { pthread_mutex_unlock(&library); }

bool evo_hid_close(evo_hid *handle) {
    bool closed = *handle < 0 || H5Idec_ref(*handle) >= 0;
    *handle = H5I_INVALID_HID;
    return closed;
}

static herr_t keep_innermost(unsigned depth, const H5E_error2_t *error, void *unused) {
    (void)unused;
    if (depth == 0 && error->desc) evo_set_error("%s", error->desc);
    return 0;
}

evo_status evo_hdf5_failure(evo_status status) {
    evo_set_error("HDF5 failed");
    H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, keep_innermost, NULL);
    return status;
}
