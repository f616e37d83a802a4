#include "master/store/folder.h"
#include "scratch.h"

#include <sys/stat.h>

TestSuite(folder, .init = enter_scratch, .fini = leave_scratch);

#define HEADER "generation,best\n"

static evo_folder *open_at(uint64_t generation, evo_retention retention) {
    evo_folder *folder;
    assert_ok(evo_folder_open("a/run", &folder));
    assert_ok(evo_folder_rewind(folder, generation, HEADER, retention));
    return folder;
}

static void submit(evo_folder *folder, int first, int last, int every) {
    for (int generation = first; generation <= last; generation++) {
        evo_entry entry = {.generation = generation};
        assert_ok(evo_bytes_print(&entry.history, "%d,0\n", generation));
        assert_ok(evo_bytes_print(&entry.champions, "{\"generation\":%d,}\n", generation));
        if (generation % 2) assert_ok(evo_bytes_print(&entry.champion, "%d", generation));
        if (generation % every == 0)
            assert_ok(evo_state_put(&entry.state, "generation", EVO_I32, 1, 1, &generation));
        assert_ok(evo_folder_submit(folder, &entry));
    }
}

static void run(int from, int to, int every, evo_retention retention) {
    evo_folder *folder = open_at(from, retention);
    submit(folder, from + 1, to, every);
    assert_ok(evo_folder_flush(folder));
    evo_folder_close(folder);
}

static int newest(void) {
    EVO_AUTO(evo_state) state = {0};
    evo_path file;
    int generation = 0;
    assert_ok(evo_folder_read_newest("a/run", &state, &file));
    if (*file.text) assert_ok(evo_state_get(&state, "generation", EVO_I32, 1, 1, &generation));
    return generation;
}

Test(folder, a_rewind_cuts_back_to_the_checkpoint) {
    cr_assert(!evo_folder_has_run("a/run") && newest() == 0);
    run(0, 3, 2, (evo_retention){3, 0});
    cr_assert(evo_folder_has_run("a/run") && newest() == 2);
    assert_text("a/run/history.csv", HEADER "1,0\n2,0\n3,0\n");
    assert_text("a/run/champion.json", "3");
    put_text("a/run/result.json", "{}");
    put_text("a/run/checkpoints/.evocade-1-1.tmp", "half");

    run(2, 2, 2, (evo_retention){3, 0});
    assert_text("a/run/history.csv", HEADER "1,0\n2,0\n");
    assert_text("a/run/champions.jsonl", "{\"generation\":1,}\n{\"generation\":2,}\n");
    assert_names("a/run/*", "champion.json champions.jsonl checkpoints history.csv ");
    assert_names("a/run/checkpoints/.e*", "");
}

Test(folder, a_rewind_mends_a_row_torn_anywhere) {
    static const char tail[] = "12,0.5\n13,0.25\n", zeros[9] = {0};
    run(0, 0, 1, (evo_retention){1, 0});
    for (size_t size = 0; size < sizeof tail; size++) {
        put_text("a/run/history.csv", HEADER "11,0\n");
        /* A power cut can leave a hole before the rest. */
        assert_ok(evo_file_append("a/run/history.csv", (evo_span){zeros, size % 2 * sizeof zeros}));
        assert_ok(evo_file_append("a/run/history.csv", (evo_span){tail, size}));
        run(11, 12, 100, (evo_retention){1, 0});
        assert_text("a/run/history.csv", HEADER "11,0\n12,0\n");
    }
}

Test(folder, a_rewind_keeps_the_rows_of_a_history_that_a_spreadsheet_saved) {
    run(0, 0, 1, (evo_retention){1, 0});
    put_text("a/run/history.csv", "\xEF\xBB\xBFgeneration,best\r\n1,0\r\n\r\n2,0\r\n3,0\r\n");
    run(2, 2, 1, (evo_retention){1, 0});
    assert_text("a/run/history.csv", "\xEF\xBB\xBFgeneration,best\r\n1,0\r\n\r\n2,0\r\n");
}

Test(folder, a_run_without_a_checkpoint_starts_afresh) {
    run(0, 3, 100, (evo_retention){1, 0});
    run(0, 0, 100, (evo_retention){1, 0});
    assert_text("a/run/history.csv", HEADER);
    assert_text("a/run/champions.jsonl", "");
    cr_assert(!evo_exists("a/run/champion.json"));
}

Test(folder, retention_spans_resumes_and_spares_other_files) {
    run(0, 6, 1, (evo_retention){4, 4});
    put_text("a/run/checkpoints/gen-000001.h5.mine", "");
    put_text("a/run/checkpoints/gen-1.h5", "");
    run(6, 7, 1, (evo_retention){2, 4});
    assert_names("a/run/checkpoints/*",
                 "gen-000001.h5.mine gen-000004.h5 gen-000006.h5 gen-000007.h5 gen-1.h5 ");
}

Test(folder, the_newest_is_found_by_number_past_six_digits) {
    run(999998, 1000001, 1, (evo_retention){3, 0});
    cr_assert_eq(newest(), 1000001);
}

Test(folder, damaged_checkpoints_are_kept_and_not_counted) {
    run(0, 3, 1, (evo_retention){2, 0});
    for (int i = 0; i < 2; i++) {
        put_text("a/run/checkpoints/gen-000003.h5", i ? "second" : "first");
        cr_assert_eq(newest(), 2);
        run(2, 3, 1, (evo_retention){2, 0});
    }
    assert_names("a/run/checkpoints/*.h5", "gen-000002.h5 gen-000003.h5 ");
    assert_text("a/run/checkpoints/gen-000003.h5.damaged", "first");
    assert_text("a/run/checkpoints/gen-000003.h5.damaged-2", "second");
}

Test(folder, a_rewind_never_passes_a_whole_checkpoint) {
    run(0, 2, 1, (evo_retention){2, 0});
    evo_folder *folder;
    assert_ok(evo_folder_open("a/run", &folder));
    assert_refused(evo_folder_rewind(folder, 1, HEADER, (evo_retention){2, 0}), "gen-000002.h5");
    evo_folder_close(folder);
    assert_text("a/run/history.csv", HEADER "1,0\n2,0\n");
}

Test(folder, nothing_is_written_once_another_run_has_the_lock) {
    evo_folder *folder = open_at(0, (evo_retention){1, 0});
    cr_assert(evo_folder_is_live("a/run"));
    put_text("a/run/.lock", "process 1 on another-node\n");
    submit(folder, 1, 1, 1);
    cr_assert_eq(evo_folder_flush(folder), EVO_FAILED);
    cr_assert(strstr(evo_last_error(), "took the folder over"));
    evo_folder_close(folder);
    assert_text("a/run/history.csv", HEADER);
    assert_text("a/run/.lock", "process 1 on another-node\n");
}

Test(folder, new_folders_differ_and_latest_follows) {
    evo_path first, second;
    struct stat made, latest;
    assert_ok(evo_folder_make_new("xor", &first));
    assert_ok(evo_folder_make_new("xor", &second));
    cr_assert_str_neq(first.text, second.text);
    cr_assert(stat(second.text, &made) == 0 && stat("runs/latest", &latest) == 0);
    cr_assert_eq(made.st_ino, latest.st_ino);
}
