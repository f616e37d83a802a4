/* Within this file, EVO_BAD_INPUT means damage. */
#include "common/file.h"
#include "master/store/checkpoint.h"
#include "master/store/format.h"

#include <sys/stat.h>

#define CHECK(call) EVO_TRY((call) < 0 ? evo_hdf5_failure(EVO_BAD_INPUT) : EVO_OK)

typedef struct reader {
    evo_state *state;
    size_t bytes_left; /* the arrays cannot be larger than their file */
    int32_t version;
    evo_status status;
} reader;

static evo_status read_attribute(hid_t file, const char *name, hid_t type, void *value) {
    EVO_AUTO(evo_hid) attribute = H5Aopen(file, name, H5P_DEFAULT);
    CHECK(attribute);
    EVO_AUTO(evo_hid) space = H5Aget_space(attribute);
    if (H5Sget_simple_extent_npoints(space) != 1)
        return evo_fail(EVO_BAD_INPUT, "%s is not one value", name);
    CHECK(H5Aread(attribute, type, value));
    return EVO_OK;
}

static evo_status check_hash(hid_t file, const char *name, uint64_t hash) {
    evo_hash_text saved, actual = evo_hash_as_text(hash);
    EVO_AUTO(evo_hid) text = evo_format_text_type(strlen(actual.text));
    EVO_TRY(read_attribute(file, name, text, saved.text));
    if (memcmp(saved.text, actual.text, sizeof actual.text) == 0) return EVO_OK;
    return evo_fail(EVO_BAD_INPUT, "its arrays do not match its %s", name);
}

/* Sets the array's type, rows and columns. */
static evo_status describe(hid_t set, hid_t type, evo_array *array) {
    EVO_AUTO(evo_hid) space = H5Dget_space(set);
    int rank = H5Sget_simple_extent_ndims(space);
    CHECK(rank);
    if (rank == 0 && H5Tget_class(type) == H5T_STRING && H5Tis_variable_str(type) == 0) {
        *array = (evo_array){.type = EVO_TEXT, .rows = H5Tget_size(type) - 1, .columns = 1};
        return EVO_OK;
    }
    hsize_t sizes[] = {0, 1};
    for (evo_type number = EVO_U8; number <= EVO_F64 && (rank == 1 || rank == 2); number++) {
        if (H5Tequal(type, evo_format_number_type(number)) <= 0) continue;
        CHECK(H5Sget_simple_extent_dims(space, sizes, NULL));
        *array = (evo_array){.type = number, .rows = sizes[0], .columns = sizes[1]};
        return EVO_OK;
    }
    return evo_fail(EVO_BAD_INPUT, "no array has such a type or shape");
}

static evo_status read_array(reader *from, hid_t set, const char *name) {
    EVO_AUTO(evo_hid) type = H5Dget_type(set);
    evo_array array;
    size_t size;
    CHECK(type);
    EVO_TRY(describe(set, type, &array));
    if (__builtin_mul_overflow(array.rows, array.columns, &size) ||
        __builtin_mul_overflow(size, evo_type_size(array.type), &size) || size > from->bytes_left)
        return evo_fail(EVO_BAD_INPUT, "it is larger than the file");
    from->bytes_left -= size;
    EVO_TRY(evo_state_add(from->state, name, array.type, array.rows, array.columns, &array.data));
    CHECK(H5Dread(set, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, array.data));
    if (((const char *)array.data)[size]) return evo_fail(EVO_BAD_INPUT, "the text has no end");
    return EVO_OK;
}

static evo_status read_object(reader *from, hid_t root, const char *name, H5L_type_t link) {
    if (link != H5L_TYPE_HARD || strlen(name) >= EVO_ARRAY_NAME_SIZE ||
        evo_state_find(from->state, name))
        return evo_fail(EVO_BAD_INPUT, "%s is not one of its arrays", name);
    EVO_AUTO(evo_hid) object = H5Oopen(root, name, H5P_DEFAULT);
    CHECK(object);
    if (H5Iget_type(object) == H5I_DATASET) EVO_TRY_IN(name, read_array(from, object, name));
    return EVO_OK;
}

static herr_t visit(hid_t root, const char *name, const H5L_info_t *link, void *context) {
    reader *from = context;
    from->status = read_object(from, root, name, link->type);
    return from->status != EVO_OK;
}

static evo_status check_trailer(const evo_bytes *image) {
    enum { WRITER_FLAGS = 11 }; /* in the superblock; set while a program has the file open */
    evo_trailer found;
    if (image->size < 2 * sizeof found) return evo_fail(EVO_BAD_INPUT, "it is nearly empty");
    size_t size = image->size - sizeof found;
    memcpy(&found, image->data + size, sizeof found);
    evo_trailer due = evo_trailer_for(image->data, size);
    bool differs = memcmp(found.mark, due.mark, sizeof due.mark) == 0 && found.hash != due.hash;
    return differs && !image->data[WRITER_FLAGS]
               ? evo_fail(EVO_BAD_INPUT, "its bytes do not match their hash")
               : EVO_OK;
}

static evo_status read_image(reader *from, evo_bytes *image) {
    EVO_AUTO(evo_hid) access = H5I_INVALID_HID;
    EVO_TRY(check_trailer(image));
    EVO_TRY(evo_hdf5_in_memory(image, &access));
    EVO_AUTO(evo_hid) file = H5Fopen(EVO_MEMORY_FILE, H5F_ACC_RDONLY, access);
    CHECK(file);
    EVO_TRY(read_attribute(file, EVO_VERSION_ATTRIBUTE, H5T_STD_I32LE, &from->version));
    if (from->version != EVO_FORMAT_VERSION)
        return evo_fail(EVO_BAD_INPUT, "there is no format_version %d", from->version);
    CHECK(H5Lvisit(file, H5_INDEX_NAME, H5_ITER_NATIVE, visit, from));
    EVO_TRY(from->status);
    EVO_TRY(check_hash(file, EVO_CONTENT_HASH_ATTRIBUTE, evo_state_hash(from->state, true)));
    return check_hash(file, EVO_STATE_HASH_ATTRIBUTE, evo_state_hash(from->state, false));
}

evo_status evo_checkpoint_try(const char *path, evo_state *state, bool *damaged) {
    struct stat file;
    *damaged = false;
    if (stat(path, &file) == 0 && !S_ISREG(file.st_mode))
        return evo_fail(EVO_BAD_INPUT, "%s is not a file", path);
    EVO_AUTO(evo_bytes) image = {0};
    EVO_TRY(evo_file_read(path, SIZE_MAX, &image));

    reader from = {.state = state, .bytes_left = image.size};
    evo_hdf5_enter();
    evo_status status = read_image(&from, &image);
    evo_hdf5_leave();
    if (status == EVO_OK) return EVO_OK;

    evo_state_free(state);
    if (from.version > EVO_FORMAT_VERSION)
        return evo_fail(EVO_BAD_INPUT,
                        "%s has format_version %d, and this Evocade reads up to %d: use the newer "
                        "Evocade that wrote it",
                        path, from.version, EVO_FORMAT_VERSION);
    if (strstr(evo_last_error(), "already open for write"))
        return evo_fail(EVO_BAD_INPUT,
                        "%s is open for writing in some program. Close it there; or if that "
                        "program has ended, run `h5clear -s` on the file",
                        path);
    *damaged = status == EVO_BAD_INPUT;
    if (!*damaged) return evo_fail(status, "cannot read %s: %s", path, evo_last_error());
    return evo_fail(status, "%s is damaged, or is not a checkpoint (%s)", path, evo_last_error());
}

evo_status evo_checkpoint_read(const char *path, evo_state *state) {
    bool damaged;
    return evo_checkpoint_try(path, state, &damaged);
}
