#include "worker/user_games/compiled/compile.h"

#include "common/isa.h"
#include "worker/user_games/compiled/build.h"
#include "worker/user_games/compiled/remarks.h"

#include <stdio.h>

enum { MAX_SOURCE_FILE = 64 << 20 };

#define SHARED "-O3 -shared -fvisibility=hidden -Wl,-z,defs -Wl,-Bsymbolic "
#define PRELUDE "-w -include \"$1/prelude.h\" "

/* A loop that holds a call or another loop is not vectorised, so all is inlined and unrolled. GCC
 * also must not merge branches into forms that its vectoriser does not know. */
#define GCC_LANES                                                                                  \
    "-fno-semantic-interposition -fvect-cost-model=unlimited -fno-tree-loop-distribute-patterns "  \
    "-fno-tree-slp-vectorize -fno-thread-jumps -fno-tree-pre -fno-tree-sink -fno-split-paths "     \
    "-fno-unswitch-loops -fno-tree-dominator-opts -fno-ssa-phiopt -fno-jump-tables "               \
    "--param max-completely-peel-times=128 --param max-completely-peeled-insns=20000 "             \
    "--param max-peel-branches=5000 --param sra-max-scalarization-size-Ospeed=4096 "               \
    "-finline-limit=100000 --param large-function-insns=1000000 --param large-unit-insns=1000000 " \
    "--param large-stack-frame=100000 "                                                            \
    "-fopenmp-simd -fdump-tree-vect-details-lineno=\"$1/remarks\""
#define CLANG_LANES                                                                                \
    "-fno-slp-vectorize -mllvm -inline-threshold=100000 -mllvm -unroll-threshold=50000 "           \
    "-gline-tables-only -Wl,-S -fdebug-compilation-dir=/. "                                        \
    "-foptimization-record-file=\"$1/remarks\""
#define GCC_PROBE "--param asan-instrumentation-with-call-threshold=0"
#define CLANG_PROBE                                                                                \
    "-mllvm -asan-instrumentation-with-call-threshold=0 -mllvm -asan-stack=0 -mllvm "              \
    "-asan-globals=0"

#define OPTIONS_avx2 "-mavx2 -mfma -mbmi -mbmi2 -mpopcnt"
#define OPTIONS_avx512                                                                             \
    OPTIONS_avx2 " -mavx512f -mavx512dq -mavx512bw -mavx512vl -mprefer-vector-width=512"
#define OPTIONS_neon ""
#define OPTIONS_scalar ""
#define DESCRIBE(isa, lanes, unused) {#isa, OPTIONS_##isa, lanes},

typedef struct target {
    const char *name, *options;
    int lanes;
} target;

static const target TARGETS[] = {EVO_ISAS(DESCRIBE, )};

static evo_status add_library(const evo_scratch *scratch, const char *isa, evo_bytes *build) {
    EVO_AUTO(evo_bytes) library = {0};
    char name[32];
    snprintf(name, sizeof name, "%s.so", isa);
    EVO_TRY(evo_scratch_read(scratch, "game.so", &library));
    return evo_build_add(build, name, evo_bytes_span(&library));
}

static evo_status add_plain(evo_scratch *scratch, const char *path, const target *isa,
                            evo_bytes *build) {
    EVO_TRY(evo_scratch_run(scratch, path,
                            "compile " SHARED
                            "%s -Werror=implicit-function-declaration -MMD -MT game "
                            "-MF \"$1/files\" -x c \"$2\" -o \"$1/game.so\" -lm",
                            isa->options));
    if (scratch->succeeded) return add_library(scratch, isa->name, build);
    /* An error's text is one line, so the compiler's lines go as notices. */
    enum { MOST_LINES = 200 };
    char *rest = scratch->output.data, *line;
    for (int n = 0; n < MOST_LINES && (line = strsep(&rest, "\n")) && rest; n++)
        evo_notice("%s", line);
    return evo_fail(EVO_BAD_INPUT, "%s cannot compile it", evo_compiler());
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

static evo_status run_probe(evo_scratch *scratch, const char *path, const char *options,
                            evo_bytes *sizes) {
    EVO_TRY(evo_scratch_run(
        scratch, path,
        "{ compile -w -fsanitize=kernel-address %s %s -x c -c \"$2\" -o \"$1/game.o\" && "
        "compile -O1 -w %s \"$1/game.o\" -x c \"$1/probe.h\" -o \"$1/probe\" -lm; } >/dev/null "
        "2>&1 || "
        "{ printf 'it cannot be linked into a program that tries it'; exit 1; }; "
        "\"$1/probe\" \"$1/sizes.h\" >/dev/null 2>\"$1/refusal\"; status=$?; "
        "[ $status != 3 ] || tail -n 1 \"$1/refusal\"; exit $status",
        scratch->clang ? CLANG_PROBE : GCC_PROBE, options, options));
    return scratch->succeeded ? evo_scratch_read(scratch, "sizes.h", sizes) : EVO_OK;
}

/* Leaves sizes.h in the scratch folder, or else says why the game is not for lanes. */
static evo_status probe(evo_scratch *scratch, const char *path, bool *defers, evo_bytes *obstacle) {
    EVO_AUTO(evo_bytes) exact = {0}, wide = {0};
    EVO_TRY(run_probe(scratch, path, "", &exact));
    if (!exact.size) {
        bool refused = strstr(scratch->output.data, "it") == scratch->output.data;
        return evo_bytes_print(obstacle, "%s",
                               refused ? scratch->output.data
                                       : "it crashed or took too long in a trial");
    }
    EVO_TRY(run_probe(scratch, path, PRELUDE "-DEVO_PROBING", &wide));
    *defers = wide.size && strstr(wide.data, "EVO_ROLLS_SELDOM 1");
    if (wide.size && strncmp(exact.data, wide.data, strcspn(exact.data, "\n")) == 0) return EVO_OK;
    return evo_bytes_print(obstacle, "it sets a turn's flags to other values than true and false, "
                                     "or takes chance from elsewhere than its seed");
}

/* Adds the library, or else says what stopped the vectoriser. */
static evo_status try_lanes(evo_scratch *scratch, const char *path, const target *isa,
                            const char *form, evo_bytes *build, evo_bytes *obstacle) {
    EVO_AUTO(evo_bytes) remarks = {0};
    EVO_TRY(evo_scratch_run(
        scratch, path,
        "rm -f \"$1/remarks\"; compile " SHARED PRELUDE "%s %s -DEVO_LANES=%d %s -include \"$2\" "
        "-x c \"$1/wrapper.h\" -o \"$1/game.so\" -lm",
        isa->options, scratch->clang ? CLANG_LANES : GCC_LANES, isa->lanes, form));
    if (!scratch->succeeded || evo_scratch_read(scratch, "remarks", &remarks) != EVO_OK)
        return evo_bytes_print(obstacle, "%s cannot compile it for lanes", evo_compiler());
    EVO_TRY((scratch->clang ? evo_find_clang_obstacle
                            : evo_find_gcc_obstacle)(remarks.data, scratch->folder.text, obstacle));
    return obstacle->size ? EVO_OK : add_library(scratch, isa->name, build);
}

/* Tries the forms of wrapper.h, the fastest first. The plain form's obstacle is the one to tell. */
static evo_status add_lanes(evo_scratch *scratch, const char *path, const target *isa, bool defers,
                            evo_bytes *build, evo_bytes *obstacle) {
    static const char *const FORMS[] = {"-DEVO_DEFER_ROLLS", "",
                                        "-DEVO_DEFER_ROLLS -DEVO_EACH_ACTION", "-DEVO_EACH_ACTION"};
    for (size_t n = 0; n < EVO_COUNT(FORMS); n++) {
        EVO_AUTO(evo_bytes) found = {0};
        if (!defers && strstr(FORMS[n], "DEFER")) continue;
        EVO_TRY(try_lanes(scratch, path, isa, FORMS[n], build, &found));
        if (found.size && *FORMS[n]) continue;
        EVO_SWAP(*obstacle, found);
        if (!obstacle->size) break;
    }
    return EVO_OK;
}

evo_status evo_compile(const char *path, evo_bytes *build) {
    const target *scalar = &TARGETS[EVO_COUNT(TARGETS) - 1];
    EVO_AUTO(evo_scratch) scratch = {0};
    EVO_AUTO(evo_json) about = NULL;
    EVO_AUTO(evo_bytes) unfit = {0}, text = {0};
    cJSON *obstacles;
    bool defers = false;
    EVO_TRY(evo_file_read(path, MAX_SOURCE_FILE, &text)); /* for its error */
    EVO_TRY(evo_scratch_open(&scratch));
    EVO_TRY(evo_json_new_object(&about));
    EVO_TRY(evo_json_add_text(about, "path", path));
    EVO_TRY(evo_json_add_object(about, "obstacles", &obstacles));
    EVO_TRY(add_plain(&scratch, path, scalar, build));
    EVO_TRY(add_files(&scratch, path, about, build));
    EVO_TRY(probe(&scratch, path, &defers, &unfit));
    for (const target *isa = TARGETS; isa < scalar; isa++) {
        EVO_AUTO(evo_bytes) obstacle = {0};
        if (!unfit.size) EVO_TRY(add_lanes(&scratch, path, isa, defers, build, &obstacle));
        if (!unfit.size && !obstacle.size) continue;
        EVO_TRY(evo_json_add_text(obstacles, isa->name, unfit.size ? unfit.data : obstacle.data));
        EVO_TRY(add_plain(&scratch, path, isa, build));
    }
    text.size = 0;
    EVO_TRY(evo_json_print(about, false, &text));
    EVO_TRY(evo_build_add(build, "about", evo_bytes_span(&text)));
    return evo_build_finish(build);
}
