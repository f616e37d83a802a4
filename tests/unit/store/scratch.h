/* Each test runs in an empty folder of its own. */
#pragma once

#include "check.h"
#include "common/durable.h"

#include <ftw.h>
#include <glob.h>
#include <stdio.h>
#include <unistd.h>

static char scratch[] = "/tmp/evocade-test-XXXXXX";

static inline void enter_scratch(void) { cr_assert(mkdtemp(scratch) && chdir(scratch) == 0); }

static inline int remove_one(const char *path, const struct stat *status, int kind,
                             struct FTW *place) {
    (void)status, (void)kind, (void)place;
    return remove(path);
}

static inline void leave_scratch(void) { nftw(scratch, remove_one, 8, FTW_DEPTH | FTW_PHYS); }

static inline void put_text(const char *path, const char *text) {
    assert_ok(evo_file_write(path, evo_span_of_text(text)));
}

static inline void assert_text(const char *path, const char *expected) {
    EVO_AUTO(evo_bytes) text = {0};
    assert_ok(evo_file_read(path, 1 << 20, &text));
    cr_assert_str_eq(text.data, expected);
    cr_assert_eq(text.size, strlen(expected));
}

/* The last parts of the paths that match are `expected`, each followed by a space. */
static inline void assert_names(const char *pattern, const char *expected) {
    EVO_AUTO(evo_bytes) names = {0};
    glob_t found = {0};
    glob(pattern, 0, NULL, &found);
    assert_ok(evo_bytes_append(&names, "", 0));
    for (size_t i = 0; i < found.gl_pathc; i++)
        assert_ok(evo_bytes_print(&names, "%s ", strrchr(found.gl_pathv[i], '/') + 1));
    globfree(&found);
    cr_assert_str_eq(names.data, expected);
}
