#include "worker/user_games/compiled/remarks.h"

#include <fnmatch.h>

#define WRAPPER "evo_step_lanes"
#define INNER_LOOP "a loop whose count is not a small constant"
#define CALL "a call of a function that cannot be inlined"
#define SWITCH "a switch; if and else would do"
#define INDEX "an array index that varies"

/* The compilers' words for the usual obstacles. */
static const char *explain(const char *remark) {
    static const char *const REASONS[][2] = {
        {"clobbers memory", CALL},
        {"call instruction", CALL},
        {"switch", SWITCH},
        {"control flow", "a branch with a call, an integer division or an array index that varies"},
        {"data ref", INDEX},
        {"access pattern", INDEX},
        {"_Bool", "a bool, which GCC cannot vectorise; an int would do"},
        {"gather", INDEX},
        {"array bounds", INDEX},
        {"dependen", "an array index that varies, or a global variable that it writes"},
    };
    for (size_t i = 0; i < EVO_COUNT(REASONS); i++)
        if (strstr(remark, REASONS[i][0])) return REASONS[i][1];
    return remark;
}

typedef struct finding {
    const char *file, *reason; /* `file` is NULL unless it is the user's */
    long line;
} finding;

/* Keeps the first finding that has a line of the user's, or else the first of all. */
static void consider(finding *best, finding found, const char *scratch) {
    if (found.file && (strstr(found.file, scratch) == found.file || !found.line)) found.file = NULL;
    if (!best->reason || (!best->file && found.file)) *best = found;
}

static evo_status describe(finding best, evo_bytes *obstacle) {
    if (best.file) EVO_TRY(evo_bytes_print(obstacle, "%s:%ld: ", best.file, best.line));
    return evo_bytes_print(obstacle, "%s",
                           best.reason ? best.reason : "the compiler gives no reason");
}

/* From "FILE:LINE" or "FILE:LINE:COLUMN", which it cuts. */
static finding locate(char *place, int numbers, const char *reason) {
    char *colon = NULL;
    for (int n = 0; n < numbers && (colon = strrchr(place, ':')); n++) *colon = '\0';
    return (finding){place, reason, colon ? strtol(colon + 1, NULL, 10) : 0};
}

static bool is_call(const char *statement) {
    static const char *const VECTORISED[] = {"sqrt",     "floor", "ceil", "trunc",
                                             "copysign", " rint", "fma",  "__builtin_"};
    for (size_t i = 0; i < EVO_COUNT(VECTORISED); i++)
        if (strstr(statement, VECTORISED[i])) return false;
    return fnmatch("*[A-Za-z0-9_] (*);", statement, 0) == 0 && !strstr(statement, " .");
}

/* GCC seldom names the line, so this looks at its statements, such as "  [FILE:3:9] switch (_5)".
 * An index that varies shows as "[_5]". */
static void consider_statement(finding *best, char *line, const char *scratch) {
    char *end = strchr(line, ']');
    if (strstr(line, "  [") != line || !end) return;
    *end++ = '\0';
    const char *reason = strstr(end, " switch (")                      ? SWITCH
                         : strstr(end, "&state]") && strstr(end, "[_") ? INDEX
                         : is_call(end)                                ? CALL
                                                                       : NULL;
    finding found = locate(line + strlen("  ["), 2, reason);
    if (reason && strstr(found.file, scratch) != found.file) consider(best, found, scratch);
}

/* GCC's dump has a section for each function, in which it tries the outer loop first. */
evo_status evo_find_gcc_obstacle(char *remarks, const char *scratch, evo_bytes *obstacle) {
    static const char LOOP[] = "Analyzing loop at ", MISSED[] = ": missed:";
    finding best = {0}, loop = {0};
    char *rest = strstr(remarks, ";; Function " WRAPPER), *line, *words;
    for (strsep(&rest, "\n");
         (line = strsep(&rest, "\n")) && strstr(line, ";; Function") != line;) {
        if (strstr(line, "wrapper.h") && strstr(line, "optimized: loop vectorized")) return EVO_OK;
        if (strstr(line, LOOP) == line && !strstr(line, "wrapper.h"))
            consider(&loop, locate(line + strlen(LOOP), 1, INNER_LOOP), scratch);
        else if ((words = strstr(line, MISSED)) &&
                 (strstr(words, "not vectorized") || strstr(words, "clobbers"))) {
            *words = '\0';
            words += strlen(MISSED);
            finding found = locate(line, 2, explain(words + strspn(words, " ")));
            /* It goes on with narrower vectors, whose failures are not the cause. */
            if (!best.reason) consider(&best, found, scratch);
        } else {
            consider_statement(&best, line, scratch);
        }
    }
    return describe(loop.reason ? loop : best, obstacle);
}

static char *value_of(char *line, const char *key, const char *ends) {
    char *value = strstr(line, key);
    if (!value) return NULL;
    value += strlen(key);
    value += strspn(value, " ");
    if (*value == '\'') ends = "'", value++;
    value[strcspn(value, ends)] = '\0';
    return value;
}

/* Clang's record is YAML, with a document for each remark. */
evo_status evo_find_clang_obstacle(char *remarks, const char *scratch, evo_bytes *obstacle) {
    finding best = {0};
    for (char *remark = strstr(remarks, "--- !"), *next; remark; remark = next) {
        if ((next = strstr(remark, "\n--- !"))) *next++ = '\0';
        if (!strstr(remark, WRAPPER) ||
            !(strstr(remark, "loop-vectorize") || strstr(remark, "loop not vectorized")))
            continue;
        bool ours = strstr(remark, "wrapper.h");
        if (ours && strstr(remark, "--- !Passed")) return EVO_OK;
        char *line = strstr(remark, "Line:"), *words = strstr(remark, "loop not vectorized: ");
        const char *reason = words ? value_of(words, "String:", "\n") : NULL;
        if (!reason) continue;
        reason = explain(reason) != reason || ours ? explain(reason) : INNER_LOOP;
        long number = line ? strtol(line + strlen("Line:"), NULL, 10) : 0;
        consider(&best, (finding){value_of(remark, "File:", ","), reason, number}, scratch);
    }
    return describe(best, obstacle);
}
