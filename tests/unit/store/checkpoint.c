#include "master/store/checkpoint.h"
#include "common/random.h"
#include "scratch.h"

#include <hdf5.h>

/* HDF5 1.10 leaks an object's header when its checksum is wrong. */
EVO_API const char *__lsan_default_suppressions(void) { // NOLINT(bugprone-reserved-identifier)
    return "leak:libhdf5";
}

TestSuite(checkpoint, .init = enter_scratch, .fini = leave_scratch);

/* Arrays of every type, some of them empty, with any bits in them. */
static evo_state random_state(evo_random *random, int count) {
    static const char *const groups[] = {"", "method/", "method/links/", "notes/"};
    evo_state state = {0};
    for (int i = 0; i < count; i++) {
        char name[EVO_ARRAY_NAME_SIZE];
        snprintf(name, sizeof name, "%sarray%d", groups[evo_below(random, 4)], i);
        evo_type type = evo_below(random, EVO_F64 + 1);
        size_t rows = evo_below(random, 8) ? evo_below(random, 200) : 0;
        size_t columns = type == EVO_TEXT ? 1 : evo_below(random, 4);
        uint8_t *data;
        assert_ok(evo_state_add(&state, name, type, rows, columns, &data));
        for (size_t at = 0; at < rows * columns * evo_type_size(type); at++)
            data[at] = evo_below(random, 256);
    }
    return state;
}

static void assert_same(const evo_state *left, const evo_state *right) {
    cr_assert_eq(left->count, right->count);
    for (size_t i = 0; i < left->count; i++) {
        const evo_array *a = &left->arrays[i], *b = &right->arrays[i];
        cr_assert(strcmp(a->name, b->name) == 0 && a->type == b->type && a->rows == b->rows &&
                      a->columns == b->columns &&
                      memcmp(a->data, b->data, a->rows * a->columns * evo_type_size(a->type)) == 0,
                  "%s differs", a->name);
    }
}

Test(checkpoint, any_state_comes_back_bit_for_bit) {
    evo_random random = {1};
    for (int count = 1; count < 80; count += 3) {
        EVO_AUTO(evo_state) saved = random_state(&random, count);
        EVO_AUTO(evo_state) loaded = {0};
        assert_ok(evo_checkpoint_write("a.h5", &saved));
        assert_ok(evo_checkpoint_read("a.h5", &loaded));
        assert_same(&saved, &loaded);
    }
}

Test(checkpoint, other_files_are_refused_by_name) {
    EVO_AUTO(evo_state) state = {0};
    put_text("empty.h5", "");
    put_text("text.h5", "{}");
    assert_refused(evo_checkpoint_read("empty.h5", &state), "empty.h5 is damaged");
    assert_refused(evo_checkpoint_read("text.h5", &state), "text.h5 is damaged");
    assert_refused(evo_checkpoint_read("none.h5", &state), "none.h5: No such file");
    assert_refused(evo_checkpoint_read(".", &state), "not a file");
}

static void damage(evo_bytes *file, int kind, evo_random *random) {
    size_t at = evo_below(random, file->size);
    if (kind == 0) {
        file->data[at] ^= (char)(1 + evo_below(random, 255));
    } else if (kind == 1) {
        size_t block = 8U << evo_below(random, 10), start = at - at % block;
        memset(file->data + start, 0, EVO_MIN(block, file->size - start));
    } else {
        file->size = at;
    }
}

/* Some damage hits bytes that nothing uses; then the state must come back as it was. */
Test(checkpoint, damage_is_never_misread, .timeout = 120) {
    enum { TRIALS = 2100 };
    evo_random random = {2};
    EVO_AUTO(evo_state) saved = random_state(&random, 40);
    EVO_AUTO(evo_bytes) whole = {0};
    assert_ok(evo_checkpoint_write("whole.h5", &saved));
    assert_ok(evo_file_read("whole.h5", 1 << 20, &whole));
    int refused = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        EVO_AUTO(evo_bytes) copy = {0};
        EVO_AUTO(evo_state) loaded = {0};
        assert_ok(evo_bytes_append(&copy, whole.data, whole.size));
        damage(&copy, trial % 3, &random);
        FILE *file = fopen("damaged.h5", "wb");
        cr_assert(file && fwrite(copy.data, 1, copy.size, file) == copy.size && fclose(file) == 0);
        bool damaged;
        evo_status status = evo_checkpoint_try("damaged.h5", &loaded, &damaged);
        if (status == EVO_OK)
            assert_same(&saved, &loaded);
        else
            cr_assert(damaged && loaded.count == 0, "trial %d: %s", trial, evo_last_error());
        cr_assert(damaged || copy.size == whole.size, "a cut file was accepted");
        refused += damaged;
        cr_assert(remove("damaged.h5") == 0);
    }
    cr_assert_gt(refused, TRIALS * 9 / 10);
    cr_assert_eq(H5Fget_obj_count(H5F_OBJ_ALL, H5F_OBJ_ALL), 0);
}
