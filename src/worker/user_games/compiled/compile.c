#include "worker/user_games/compiled/compile.h"

#include "common/isa.h"
#include "worker/user_games/compiled/build.h"
#include "worker/user_games/compiled/forms.h"

#include <stdio.h>

enum { MAX_SOURCE_FILE = 64 << 20 };

#define OPTIONS_avx2 "-mavx2 -mfma -mbmi -mbmi2 -mpopcnt"
#define OPTIONS_avx512                                                                             \
    OPTIONS_avx2 " -mavx512f -mavx512dq -mavx512bw -mavx512vl -mprefer-vector-width=512"
#define OPTIONS_neon ""
#define OPTIONS_scalar "-DEVO_LANES_SCALAR"
#define DESCRIBE(isa, lanes, unused) {#isa, OPTIONS_##isa, lanes},

static const evo_target TARGETS[] = {EVO_ISAS(DESCRIBE, )};

static evo_status add_library(const evo_scratch *scratch, const char *isa, evo_bytes *build) {
    EVO_AUTO(evo_bytes) library = {0};
    char name[32];
    snprintf(name, sizeof name, "%s.so", isa);
    EVO_TRY(evo_scratch_read(scratch, "game.so", &library));
    return evo_build_add(build, name, evo_bytes_span(&library));
}

static evo_status compile_plain(evo_scratch *scratch, const char *path, const evo_target *isa) {
    EVO_TRY(evo_scratch_run(scratch, path,
                            "compile " EVO_SHARED_OBJECT
                            "%s -Werror=implicit-function-declaration -MMD -MT game "
                            "-MF \"$1/files\" -x c \"$2\" -o \"$1/game.so\" -lm",
                            isa->options));
    if (scratch->succeeded) return EVO_OK;
    /* An error's text is one line, so the compiler's lines go as notices. */
    enum { MOST_LINES = 200 };
    char *rest = scratch->output.data, *line;
    for (int n = 0; n < MOST_LINES && (line = strsep(&rest, "\n")) && rest; n++)
        evo_notice("%s", line);
    return evo_fail(EVO_BAD_INPUT, "%s cannot compile it", evo_compiler());
}

/* The game for one episode at a time. */
static evo_status add_plain(evo_scratch *scratch, const char *path, const evo_target *isa,
                            evo_bytes *build) {
    bool made;
    EVO_TRY(evo_compile_single(scratch, path, isa, &made));
    if (!made) EVO_TRY(compile_plain(scratch, path, isa));
    return add_library(scratch, isa->name, build);
}

/* A file's path below the source's folder, or else its name. */
static const char *name_within(const char *file, const char *source) {
    size_t folder = strrchr(source, '/') + 1 - source;
    if (strncmp(file, source, folder) == 0 && !strstr(file, "/../")) return file + folder;
    return strrchr(file, '/') ? strrchr(file, '/') + 1 : file;
}

static evo_status add_file(const char *file, const char *source, cJSON *files, evo_bytes *build) {
    EVO_AUTO(evo_bytes) text = {0};
    evo_path name;
    cJSON *entry;
    EVO_TRY(evo_file_read(file, MAX_SOURCE_FILE, &text));
    EVO_TRY(evo_path_print(&name, EVO_SOURCE_FOLDER "%s", name_within(file, source)));
    EVO_TRY(evo_json_add_object(files, NULL, &entry));
    EVO_TRY(evo_json_add_text(entry, "path", file));
    EVO_TRY(
        evo_json_add_text(entry, "hash", evo_hash_as_text(evo_hash(0, text.data, text.size)).text));
    return evo_build_add(build, name.text, evo_bytes_span(&text));
}

/* The compiler has listed them as a rule for make. */
static evo_status add_files(const evo_scratch *scratch, const char *path, cJSON *about,
                            evo_bytes *build) {
    EVO_AUTO(evo_bytes) rule = {0}, file = {0};
    cJSON *files;
    EVO_TRY(evo_json_add_array(about, "files", &files));
    EVO_TRY(evo_scratch_read(scratch, "files", &rule));
    for (const char *at = rule.data + strcspn(rule.data, " "); *at; at++) {
        if (*at == '\\' && at[1] == '\n') continue;
        bool escaped =
            (*at == '\\' && (at[1] == ' ' || at[1] == '#')) || (*at == '$' && at[1] == '$');
        at += escaped;
        if (escaped || (*at != ' ' && *at != '\n')) {
            EVO_TRY(evo_bytes_append(&file, at, 1));
        } else if (file.size) {
            EVO_TRY(add_file(file.data, path, files, build));
            file.size = 0;
        }
    }
    return EVO_OK;
}

/* Adds the fastest form that the game allows, and says why if that is not vectorised. */
static evo_status add_best(evo_scratch *scratch, const char *path, const evo_probed *probed,
                           const evo_target *isa, evo_bytes *build, evo_bytes *obstacle) {
    if (probed->obstacle.size)
        EVO_TRY(evo_bytes_print(obstacle, "%s", probed->obstacle.data));
    else
        EVO_TRY(evo_compile_vectorised(scratch, path, probed, isa, obstacle));
    if (!obstacle->size) return add_library(scratch, isa->name, build);
    bool made;
    EVO_TRY(evo_compile_rows(scratch, path, probed, isa, &made));
    return made ? add_library(scratch, isa->name, build) : add_plain(scratch, path, isa, build);
}

evo_status evo_compile(const char *path, evo_bytes *build) {
    const evo_target *scalar = &TARGETS[EVO_COUNT(TARGETS) - 1];
    EVO_AUTO(evo_scratch) scratch = {0};
    EVO_AUTO(evo_json) about = NULL;
    EVO_AUTO(evo_bytes) text = {0};
    EVO_AUTO(evo_probed) probed = {0};
    cJSON *obstacles;
    EVO_TRY(evo_file_read(path, MAX_SOURCE_FILE, &text)); /* for its error */
    EVO_TRY(evo_scratch_open(&scratch));
    EVO_TRY(evo_json_new_object(&about));
    EVO_TRY(evo_json_add_text(about, "path", path));
    EVO_TRY(evo_json_add_object(about, "obstacles", &obstacles));
    EVO_TRY(compile_plain(&scratch, path, scalar)); /* for its errors and its list of files */
    EVO_TRY(add_plain(&scratch, path, scalar, build));
    EVO_TRY(add_files(&scratch, path, about, build));
    EVO_TRY(evo_probe(&scratch, path, &probed));
    for (const evo_target *isa = TARGETS; isa < scalar; isa++) {
        EVO_AUTO(evo_bytes) obstacle = {0};
        EVO_TRY(add_best(&scratch, path, &probed, isa, build, &obstacle));
        if (obstacle.size) EVO_TRY(evo_json_add_text(obstacles, isa->name, obstacle.data));
    }
    text.size = 0;
    EVO_TRY(evo_json_print(about, false, &text));
    EVO_TRY(evo_build_add(build, "about", evo_bytes_span(&text)));
    return evo_build_finish(build);
}
