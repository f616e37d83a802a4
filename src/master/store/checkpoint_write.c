/* HDF5 builds the file in memory and never meets the disk, since it does not recover from a
 * failed write. That also makes a checkpoint one write, which shared file systems like. */
#include "common/durable.h"
#include "master/store/checkpoint.h"
#include "master/store/format.h"

#define CHECK(call) EVO_TRY((call) < 0 ? evo_hdf5_failure(EVO_FAILED) : EVO_OK)

/* A path that cannot exist: the in-memory driver would first load a file that has its name. */
#define NO_FILE "/dev/null/checkpoint"

/* We own the driver's memory, to have it after the close. H5Fget_file_image would copy an open
 * file, whose superblock then fails its checksum. */
static void *resize_image(void *old, size_t size, H5FD_file_image_op_t operation, void *context) {
    (void)old, (void)operation;
    evo_bytes *image = context;
    return EVO_RESERVE(image->data, image->capacity, size) == EVO_OK ? image->data : NULL;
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

static evo_status create_in_memory(evo_bytes *image, evo_hid *file) {
    H5FD_file_image_callbacks_t callbacks = {.image_realloc = resize_image,
                                             .image_free = keep_image,
                                             .udata_copy = share_context,
                                             .udata_free = keep_context,
                                             .udata = image};
    EVO_AUTO(evo_hid) access = H5Pcreate(H5P_FILE_ACCESS);
    CHECK(H5Pset_fapl_core(access, 1 << 16, false));
    CHECK(H5Pset_file_image_callbacks(access, &callbacks));
    /* No room set aside in advance, which would stay in the file as bytes that nothing checks. */
    CHECK(H5Pset_meta_block_size(access, 0));
    CHECK(H5Pset_small_data_block_size(access, 0));
    /* This format checksums all of its metadata; our hashes cover the rest. */
    CHECK(H5Pset_libver_bounds(access, H5F_LIBVER_V110, H5F_LIBVER_V110));
    CHECK(*file = H5Fcreate(NO_FILE, H5F_ACC_TRUNC, H5P_DEFAULT, access));
    return EVO_OK;
}

static evo_status add_attribute(hid_t file, const char *name, hid_t type, const void *value) {
    EVO_AUTO(evo_hid) space = H5Screate(H5S_SCALAR);
    EVO_AUTO(evo_hid) attribute = H5Acreate2(file, name, type, space, H5P_DEFAULT, H5P_DEFAULT);
    CHECK(attribute);
    CHECK(H5Awrite(attribute, type, value));
    return evo_hid_close(&attribute) ? EVO_OK : evo_hdf5_failure(EVO_FAILED);
}

static evo_status add_attributes(hid_t file, const evo_state *state) {
    const int32_t version = EVO_FORMAT_VERSION;
    evo_hash_text future = evo_hash_as_text(evo_state_hash(state, false));
    evo_hash_text all = evo_hash_as_text(evo_state_hash(state, true));
    EVO_AUTO(evo_hid) text = evo_format_text_type(strlen(all.text));
    EVO_TRY(add_attribute(file, EVO_VERSION_ATTRIBUTE, H5T_STD_I32LE, &version));
    EVO_TRY(add_attribute(file, EVO_STATE_HASH_ATTRIBUTE, text, future.text));
    return add_attribute(file, EVO_CONTENT_HASH_ATTRIBUTE, text, all.text);
}

static evo_status add_array(hid_t file, const evo_array *array, hid_t linking, hid_t creation) {
    bool is_text = array->type == EVO_TEXT;
    if (is_text && array->columns != 1) return evo_fail(EVO_FAILED, "text has one column");
    const hsize_t sizes[] = {array->rows, array->columns};
    EVO_AUTO(evo_hid) space = H5Screate_simple(is_text ? 0 : 1 + (sizes[1] != 1), sizes, NULL);
    EVO_AUTO(evo_hid) text = is_text ? evo_format_text_type(array->rows) : H5I_INVALID_HID;
    hid_t type = is_text ? text : evo_format_number_type(array->type);
    EVO_AUTO(evo_hid) set = H5I_INVALID_HID;
    CHECK(set = H5Dcreate2(file, array->name, type, space, linking, creation, H5P_DEFAULT));
    CHECK(H5Dwrite(set, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, array->data));
    return evo_hid_close(&set) ? EVO_OK : evo_hdf5_failure(EVO_FAILED);
}

static evo_status add_arrays(hid_t file, const evo_state *state) {
    EVO_AUTO(evo_hid) linking = H5Pcreate(H5P_LINK_CREATE);
    EVO_AUTO(evo_hid) creation = H5Pcreate(H5P_DATASET_CREATE);
    CHECK(H5Pset_create_intermediate_group(linking, true));
    CHECK(H5Pset_obj_track_times(creation, false));
    for (const evo_array *array = state->arrays; array != state->arrays + state->count; array++)
        EVO_TRY_IN(array->name, add_array(file, array, linking, creation));
    return EVO_OK;
}

static evo_status build_image(const evo_state *state, evo_bytes *image) {
    EVO_AUTO(evo_hid) file = H5I_INVALID_HID;
    EVO_TRY(create_in_memory(image, &file));
    EVO_TRY(add_attributes(file, state));
    EVO_TRY(add_arrays(file, state));
    CHECK(H5Fflush(file, H5F_SCOPE_LOCAL));
    ssize_t size = H5Fget_file_image(file, NULL, 0);
    CHECK(size);
    if (!evo_hid_close(&file)) return evo_hdf5_failure(EVO_FAILED);
    if ((size_t)size > image->capacity) return evo_fail(EVO_FAILED, "HDF5 left the file short");
    image->size = size;
    return EVO_OK;
}

evo_status evo_checkpoint_write(const char *path, const evo_state *state) {
    EVO_AUTO(evo_bytes) image = {0};
    evo_hdf5_enter();
    evo_status status = build_image(state, &image);
    evo_hdf5_leave();
    if (status != EVO_OK) return evo_fail(status, "cannot write %s: %s", path, evo_last_error());
    return evo_file_write(path, evo_bytes_span(&image));
}
