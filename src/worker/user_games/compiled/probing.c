#include "worker/user_games/compiled/probing.h"

#define GCC_PROBE "--param asan-instrumentation-with-call-threshold=0"
#define CLANG_PROBE                                                                                \
    "-mllvm -asan-instrumentation-with-call-threshold=0 -mllvm -asan-stack=0 -mllvm "              \
    "-asan-globals=0"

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

/* Whether the source has bools, and all would hold the same as ints. bools.h says how GCC tells. A
 * cast, a typedef or a bit field would escape it, so the text is searched for those. */
static evo_status may_widen_bools(evo_scratch *scratch, const char *path, bool *may) {
    EVO_TRY(evo_scratch_run(
        scratch, path,
        "export LC_ALL=C; "
        "compile -E -P -include \"$1/bools.h\" -x c \"$2\" | tr -d ' \\t\\n' >\"$1/text\" && "
        "[ $(grep -o evo_bit \"$1/text\" | wc -l) -gt 2 ] && "
        "! grep -Eq 'evo_bit(const)?\\)|typedef(const)?evo_bit|evo_bit[[:alnum:]_,]*:' \"$1/text\" "
        "&& "
        "compile -fsyntax-only -Werror=bool-operation -x c \"$2\" && "
        "compile -fsyntax-only -Wconversion -Warith-conversion -Wsystem-headers "
        "-include \"$1/bools.h\" -x c \"$2\" 2>\"$1/warnings\" && "
        "[ $(grep -c 'warning:.*char:1' \"$1/warnings\") = 1 ]"));
    *may = scratch->succeeded;
    return EVO_OK;
}

/* Keeps the sizes only if the game plays with the prelude as it does without. */
static evo_status probe_prelude(evo_scratch *scratch, const char *path, const char *options,
                                evo_probed *probed) {
    EVO_AUTO(evo_bytes) all = {0}, sizes = {0};
    const char *exact = probed->sizes.data;
    EVO_TRY(evo_bytes_print(&all, EVO_PRELUDE "-DEVO_PROBING %s", options));
    EVO_TRY(run_probe(scratch, path, all.data, &sizes));
    if (!sizes.size || strncmp(exact, sizes.data, strcspn(exact, "\n")) != 0) return EVO_OK;
    EVO_SWAP(probed->lane_sizes, sizes);
    probed->options = options;
    return EVO_OK;
}

evo_status evo_probe(evo_scratch *scratch, const char *path, evo_probed *probed) {
    EVO_TRY(run_probe(scratch, path, "", &probed->sizes));
    if (!probed->sizes.size) {
        bool refused = strstr(scratch->output.data, "it") == scratch->output.data;
        return evo_bytes_print(&probed->obstacle, "%s",
                               refused ? scratch->output.data
                                       : "it crashed or took too long in a trial");
    }
    bool widen = false;
    if (!scratch->clang) EVO_TRY(may_widen_bools(scratch, path, &widen));
    if (widen) EVO_TRY(probe_prelude(scratch, path, "-DEVO_WIDE_BOOLS", probed));
    if (!probed->lane_sizes.size) EVO_TRY(probe_prelude(scratch, path, "", probed));
    if (probed->lane_sizes.size) return EVO_OK;
    return evo_bytes_print(&probed->obstacle,
                           "it sets a turn's flags to other values than true and false, "
                           "or takes chance from elsewhere than its seed");
}

void evo_probed_free(evo_probed *probed) {
    evo_bytes_free(&probed->sizes);
    evo_bytes_free(&probed->lane_sizes);
    evo_bytes_free(&probed->obstacle);
}
