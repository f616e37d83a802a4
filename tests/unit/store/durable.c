#include "scratch.h"

#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>

TestSuite(durable, .init = enter_scratch, .fini = leave_scratch);

Test(durable, a_write_that_fails_halfway_changes_nothing) {
    put_text("./file", "old");
    struct rlimit before;
    signal(SIGXFSZ, SIG_IGN);
    cr_assert(getrlimit(RLIMIT_FSIZE, &before) == 0);
    cr_assert(setrlimit(RLIMIT_FSIZE, &(struct rlimit){5, before.rlim_max}) == 0);
    evo_status written = evo_file_write("file", evo_span_of_text("too long"));
    evo_status appended = evo_file_append("file", evo_span_of_text("too long"));
    cr_assert(setrlimit(RLIMIT_FSIZE, &before) == 0);
    cr_assert(written == EVO_FAILED && appended == EVO_FAILED);
    cr_assert_str_eq(evo_last_error(), "cannot write file: File too large");
    assert_text("file", "old");
    assert_names("./.e*", "");
}

Test(durable, a_link_and_a_mode_outlast_a_write) {
    struct stat status;
    put_text("file", "old");
    cr_assert(chmod("file", 0600) == 0 && symlink("file", "link") == 0);
    put_text("link", "new");
    assert_text("file", "new");
    cr_assert(stat("file", &status) == 0 && (status.st_mode & 0777) == 0600);
}

Test(durable, a_pipe_is_written_to) {
    int ends[2];
    char heard[8] = "";
    evo_path path;
    cr_assert(pipe(ends) == 0);
    assert_ok(evo_path_print(&path, "/dev/fd/%d", ends[1]));
    put_text(path.text, "hello");
    cr_assert_eq(read(ends[0], heard, sizeof heard), 5);
    cr_assert_str_eq(heard, "hello");
}

Test(durable, folders_are_made_with_their_parents) {
    assert_ok(evo_make_folders("a//b/c/"));
    assert_ok(evo_make_folders("a/b"));
    put_text("a/b/c/file", "");
    assert_refused(evo_make_folders("a/b/c/file/d"), "a/b/c/file: File exists");
}
