/* A checkpoint is built in memory, so it is one write, which shared file systems like. */
#include "common/durable.h"
#include "master/store/checkpoint.h"
#include "master/store/format.h"

static evo_status create_in_memory(evo_bytes *image, evo_hid *file) {
    EVO_AUTO(evo_hid) access = H5I_INVALID_HID;
    EVO_TRY(evo_hdf5_in_memory(image, &access));
    /* No room set aside in advance, which would stay in the file as bytes that nothing checks. */
    EVO_HDF5_TRY(H5Pset_meta_block_size(access, 0));
    EVO_HDF5_TRY(H5Pset_small_data_block_size(access, 0));
    /* This format checksums all of its metadata; our hashes cover the rest. */
    EVO_HDF5_TRY(H5Pset_libver_bounds(access, H5F_LIBVER_V110, H5F_LIBVER_V110));
    EVO_HDF5_TRY(*file = H5Fcreate(EVO_MEMORY_FILE, H5F_ACC_TRUNC, H5P_DEFAULT, access));
    return EVO_OK;
}

static evo_status add_attribute(hid_t file, const char *name, hid_t type, const void *value) {
    EVO_AUTO(evo_hid) space = H5Screate(H5S_SCALAR);
    EVO_AUTO(evo_hid) attribute = H5Acreate2(file, name, type, space, H5P_DEFAULT, H5P_DEFAULT);
    EVO_HDF5_TRY(attribute);
    EVO_HDF5_TRY(H5Awrite(attribute, type, value));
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
    EVO_HDF5_TRY(set = H5Dcreate2(file, array->name, type, space, linking, creation, H5P_DEFAULT));
    EVO_HDF5_TRY(H5Dwrite(set, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, array->data));
    return evo_hid_close(&set) ? EVO_OK : evo_hdf5_failure(EVO_FAILED);
}

static evo_status add_arrays(hid_t file, const evo_state *state) {
    EVO_AUTO(evo_hid) linking = H5Pcreate(H5P_LINK_CREATE);
    EVO_AUTO(evo_hid) creation = H5Pcreate(H5P_DATASET_CREATE);
    EVO_HDF5_TRY(H5Pset_create_intermediate_group(linking, true));
    EVO_HDF5_TRY(H5Pset_obj_track_times(creation, false));
    for (const evo_array *array = state->arrays; array != state->arrays + state->count; array++)
        EVO_TRY_IN(array->name, add_array(file, array, linking, creation));
    return EVO_OK;
}

static evo_status build_image(const evo_state *state, evo_bytes *image) {
    EVO_AUTO(evo_hid) file = H5I_INVALID_HID;
    EVO_TRY(create_in_memory(image, &file));
    EVO_TRY(add_attributes(file, state));
    EVO_TRY(add_arrays(file, state));
    EVO_HDF5_TRY(H5Fflush(file, H5F_SCOPE_LOCAL));
    ssize_t size = H5Fget_file_image(file, NULL, 0);
    EVO_HDF5_TRY(size);
    if (!evo_hid_close(&file)) return evo_hdf5_failure(EVO_FAILED);
    if ((size_t)size > image->capacity) return evo_fail(EVO_FAILED, "HDF5 left the file short");
    image->size = size;
    evo_trailer trailer = evo_trailer_for(image->data, image->size);
    return evo_bytes_append(image, &trailer, sizeof trailer);
}

evo_status evo_checkpoint_encode(const evo_state *state, evo_bytes *image) {
    evo_hdf5_enter();
    evo_status status = build_image(state, image);
    evo_hdf5_leave();
    return status == EVO_OK ? EVO_OK
                            : evo_fail(status, "cannot make a checkpoint: %s", evo_last_error());
}

evo_status evo_checkpoint_write(const char *path, const evo_state *state) {
    EVO_AUTO(evo_bytes) image = {0};
    EVO_TRY_IN(path, evo_checkpoint_encode(state, &image));
    return evo_file_write(path, evo_bytes_span(&image));
}
