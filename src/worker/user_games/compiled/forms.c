#include "worker/user_games/compiled/forms.h"

#include "worker/user_games/compiled/remarks.h"
#include "worker/user_games/compiled/switches.h"

/* A loop that holds a call or another loop is not vectorised, so all is inlined and unrolled. GCC
 * also must not merge branches into forms that its vectoriser does not know, nor split the loop and
 * vectorise only its easy part. */
#define GCC_LANES                                                                                  \
    "-fno-semantic-interposition -fvect-cost-model=unlimited -fno-tree-loop-distribute-patterns "  \
    "-fno-tree-loop-distribution "                                                                 \
    "-fno-tree-slp-vectorize -fno-thread-jumps -fno-tree-pre -fno-tree-sink -fno-split-paths "     \
    "-fno-unswitch-loops -fno-tree-dominator-opts -fno-ssa-phiopt -fno-jump-tables "               \
    "--param max-completely-peel-times=128 --param max-completely-peeled-insns=20000 "             \
    "--param max-peel-branches=5000 --param sra-max-scalarization-size-Ospeed=4096 "               \
    "-finline-limit=100000 --param large-function-insns=1000000 --param large-unit-insns=1000000 " \
    "--param large-stack-frame=100000 "                                                            \
    "-fopenmp-simd -fdump-tree-vect-details-lineno=\"$1/remarks\""
/* These mix the two batches' instructions. They slow a long step down. */
#define GCC_PAIRS "-fschedule-insns -fsched-pressure"
#define CLANG_LANES                                                                                \
    "-fno-slp-vectorize -mllvm -inline-threshold=100000 -mllvm -unroll-threshold=50000 "           \
    "-gline-tables-only -Wl,-S -fdebug-compilation-dir=/. "                                        \
    "-foptimization-record-file=\"$1/remarks\""
#define GCC_INLINING "-fno-semantic-interposition"
#define CLANG_INLINING "-mllvm -inline-threshold=5000"

/* A source on its way to one instruction set. */
typedef struct attempt {
    evo_scratch *scratch;
    const char *path;
    const evo_probed *probed;
    const evo_target *isa;
} attempt;

/* Leaves lanes.i: the source and wrapper.h, preprocessed and without switches. */
static evo_status expand(attempt at, const char *form, bool independent) {
    EVO_AUTO(evo_bytes) text = {0}, rewritten = {0};
    EVO_TRY(evo_scratch_run(at.scratch, at.path,
                            "compile -E -O3 -fopenmp-simd " EVO_PRELUDE
                            "%s %s -DEVO_LANES=%d %s %s -include \"$2\" "
                            "-x c \"$1/wrapper.h\" -o \"$1/lanes.i\"",
                            at.probed->options, at.isa->options, at.isa->lanes, form,
                            independent ? "-DEVO_INDEPENDENT" : ""));
    if (!at.scratch->succeeded) return EVO_OK;
    EVO_TRY(evo_scratch_read(at.scratch, "lanes.i", &text));
    EVO_TRY(evo_rewrite_switches(text.data, &rewritten));
    return evo_scratch_write(at.scratch, "lanes.i", rewritten.data);
}

/* `narrowed` says whether Clang took narrower vectors than it was asked to. */
static evo_status compile_form(attempt at, const char *form, bool independent, bool *narrowed,
                               evo_bytes *obstacle) {
    EVO_AUTO(evo_bytes) remarks = {0};
    evo_scratch *scratch = at.scratch;
    bool pairs = strstr(at.probed->lane_sizes.data, "EVO_SHORT_STEP 1");
    EVO_TRY(expand(at, form, independent));
    if (scratch->succeeded)
        EVO_TRY(evo_scratch_run(scratch, at.path,
                                "rm -f \"$1/remarks\"; compile -w " EVO_SHARED_OBJECT
                                "%s %s \"$1/lanes.i\" -o \"$1/game.so\" -lm",
                                at.isa->options,
                                scratch->clang ? CLANG_LANES
                                : pairs        ? GCC_LANES " " GCC_PAIRS
                                               : GCC_LANES));
    if (!scratch->succeeded || evo_scratch_read(scratch, "remarks", &remarks) != EVO_OK)
        return evo_bytes_print(obstacle, "%s cannot compile it for lanes", evo_compiler());
    *narrowed = strstr(remarks.data, "is unsafe, clamping");
    return (scratch->clang ? evo_find_clang_obstacle
                           : evo_find_gcc_obstacle)(remarks.data, scratch->folder.text, obstacle);
}

/* If a step has values of 8 bytes, Clang fears that whole vectors of two columns would overlap.
 * It may be told that lanes are independent only once it has found no other fault itself. */
static evo_status try_form(attempt at, const char *form, evo_bytes *obstacle) {
    bool narrowed = false;
    EVO_TRY(compile_form(at, form, false, &narrowed, obstacle));
    return narrowed && !obstacle->size ? compile_form(at, form, true, &narrowed, obstacle) : EVO_OK;
}

/* Tries the forms of wrapper.h, the fastest first. The plain form's obstacle is the one to tell. */
evo_status evo_compile_vectorised(evo_scratch *scratch, const char *path, const evo_probed *probed,
                                  const evo_target *isa, evo_bytes *obstacle) {
    static const char *const FORMS[] = {"-DEVO_DEFER_ROLLS", "",
                                        "-DEVO_DEFER_ROLLS -DEVO_EACH_ACTION", "-DEVO_EACH_ACTION"};
    bool defers = strstr(probed->lane_sizes.data, "EVO_ROLLS_SELDOM 1");
    EVO_TRY(evo_scratch_write(scratch, "sizes.h", probed->lane_sizes.data));
    for (size_t n = 0; n < EVO_COUNT(FORMS); n++) {
        EVO_AUTO(evo_bytes) found = {0};
        if (!defers && strstr(FORMS[n], "DEFER")) continue;
        EVO_TRY(try_form((attempt){scratch, path, probed, isa}, FORMS[n], &found));
        if (found.size && *FORMS[n]) continue;
        EVO_SWAP(*obstacle, found);
        if (!obstacle->size) break;
    }
    return EVO_OK;
}

evo_status evo_compile_rows(evo_scratch *scratch, const char *path, const evo_probed *probed,
                            const evo_target *isa, bool *made) {
    *made = false;
    if (!probed->sizes.size) return EVO_OK;
    EVO_TRY(evo_scratch_write(scratch, "sizes.h", probed->sizes.data));
    EVO_TRY(evo_scratch_run(scratch, path,
                            "compile -w " EVO_SHARED_OBJECT "%s %s -DEVO_LANES=%d -include \"$2\" "
                            "-x c \"$1/rows.h\" -o \"$1/game.so\" -lm",
                            isa->options, scratch->clang ? CLANG_INLINING : GCC_INLINING,
                            isa->lanes));
    *made = scratch->succeeded;
    return EVO_OK;
}

evo_status evo_compile_single(evo_scratch *scratch, const char *path, const evo_target *isa,
                              bool *made) {
    EVO_TRY(evo_scratch_run(scratch, path,
                            "compile -w " EVO_SHARED_OBJECT
                            "%s %s -Devocade_plugin=evo_own_table -include \"$2\" "
                            "-x c \"$1/single.h\" -o \"$1/game.so\" -lm",
                            isa->options, scratch->clang ? CLANG_INLINING : GCC_INLINING));
    *made = scratch->succeeded;
    return EVO_OK;
}
