#include "master/store/format.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>

static pthread_mutex_t library = PTHREAD_MUTEX_INITIALIZER;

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

void evo_checkpoint_skip_cleanup_at_exit(void) { H5dont_atexit(); }

static struct {
    bool silenced;
    H5E_auto2_t print;
    void *context;
} printer;

void evo_hdf5_enter(void) {
    pthread_mutex_lock(&library);
    /* A printer that was set by HDF5's older interface cannot be read back, so it stays. */
    unsigned readable = false;
    printer.silenced = H5Eauto_is_v2(H5E_DEFAULT, &readable) >= 0 && readable &&
                       H5Eget_auto2(H5E_DEFAULT, &printer.print, &printer.context) >= 0 &&
                       H5Eset_auto2(H5E_DEFAULT, NULL, NULL) >= 0;
}

void evo_hdf5_leave(void) {
    if (printer.silenced) H5Eset_auto2(H5E_DEFAULT, printer.print, printer.context);
    pthread_mutex_unlock(&library);
}

/* We own the file's memory, to have it after the close. H5Fget_file_image would copy an open file,
 * whose superblock then fails its checksum. */
static void *allocate_image(size_t size, H5FD_file_image_op_t operation, void *context) {
    (void)operation;
    evo_bytes *image = context;
    return EVO_RESERVE(image->data, image->capacity, size) == EVO_OK ? image->data : NULL;
}

static void *resize_image(void *old, size_t size, H5FD_file_image_op_t operation, void *context) {
    (void)old;
    return allocate_image(size, operation, context);
}

static void *share_image(void *to, const void *from, size_t size, H5FD_file_image_op_t operation,
                         void *context) {
    (void)size, (void)operation, (void)context;
    return to == from ? to : NULL;
}

static herr_t keep_image(void *data, H5FD_file_image_op_t operation, void *context) {
    (void)data, (void)operation, (void)context;
    return 0;
}

static void *share_context(void *context) { return context; }

static herr_t keep_context(void *context) {
    (void)context;
    return 0;
}

evo_status evo_hdf5_in_memory(evo_bytes *image, evo_hid *access) {
    H5FD_file_image_callbacks_t callbacks = {.image_malloc = allocate_image,
                                             .image_memcpy = share_image,
                                             .image_realloc = resize_image,
                                             .image_free = keep_image,
                                             .udata_copy = share_context,
                                             .udata_free = keep_context,
                                             .udata = image};
    EVO_HDF5_TRY(*access = H5Pcreate(H5P_FILE_ACCESS));
    EVO_HDF5_TRY(H5Pset_fapl_core(*access, 1 << 16, false));
    EVO_HDF5_TRY(H5Pset_file_image_callbacks(*access, &callbacks));
    if (image->size) EVO_HDF5_TRY(H5Pset_file_image(*access, image->data, image->size));
    return EVO_OK;
}

bool evo_hid_close(evo_hid *handle) {
    bool closed = *handle < 0 || H5Idec_ref(*handle) >= 0;
    *handle = H5I_INVALID_HID;
    return closed;
}

static herr_t keep_innermost(unsigned depth, const H5E_error2_t *error, void *status) {
    if (depth > 0) return 0;
    if (error->desc) evo_set_error("%s", error->desc);
    if (error->min_num == H5E_NOSPACE || error->min_num == H5E_CANTALLOC)
        *(evo_status *)status = EVO_FAILED;
    return 0;
}

evo_status evo_hdf5_failure(evo_status status) {
    evo_set_error("HDF5 failed");
    H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, keep_innermost, &status);
    return status;
}
