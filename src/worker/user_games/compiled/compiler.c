#include "worker/user_games/compiled/compiler.h"

#include "common/signals.h"

#include <errno.h>
#include <ftw.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_OUTPUT = 1 << 30 };

/* The build embeds them: a name and a text for each, and then NULL. */
extern const char *const EVO_EMBEDDED_HEADERS[];

/* No option may change a result: every compiler and instruction set must give the same bits. */
#define PRELUDE                                                                                    \
    "scratch=$1; compile() { ${CC:-cc} -std=gnu17 -fPIC -ffp-contract=off -fno-math-errno "        \
    "-fno-trapping-math -fno-strict-aliasing -fwrapv -fsigned-char -isystem \"$scratch\" \"$@\"; " \
    "}; "

const char *evo_compiler(void) {
    const char *name = getenv("CC");
    return name && *name ? name : "cc";
}

evo_status evo_scratch_write(const evo_scratch *scratch, const char *name, const char *text) {
    evo_path path;
    EVO_TRY(evo_path_print(&path, "%s/%s", scratch->folder.text, name));
    FILE *file = fopen(path.text, "we");
    bool written = file && fputs(text, file) >= 0;
    if (file && fclose(file) == 0 && written) return EVO_OK;
    return evo_fail(EVO_FAILED, "cannot write %s: %s", path.text, strerror(errno));
}

evo_status evo_scratch_open(evo_scratch *scratch) {
    const char *parent = getenv("TMPDIR");
    evo_path folder;
    EVO_TRY(evo_path_print(&folder, "%s/evocade-XXXXXX", parent && *parent ? parent : "/tmp"));
    if (!mkdtemp(folder.text))
        return evo_fail(EVO_FAILED, "cannot make %s: %s", folder.text, strerror(errno));
    scratch->folder = folder;
    EVO_TRY(evo_scratch_run(scratch, "", "mkdir \"$1/evocade\" && compile -dM -E -x c /dev/null"));
    if (!scratch->succeeded)
        return evo_fail(
            EVO_BAD_INPUT,
            "it has not been compiled yet, and the compiler %s does not work here. "
            "Install GCC or Clang, or name one in CC. For a cluster, run `evocade check` "
            "on the login node first. It said: %.500s",
            evo_compiler(), scratch->output.data);
    scratch->clang = strstr(scratch->output.data, "__clang__");
    for (const char *const *header = EVO_EMBEDDED_HEADERS; *header; header += 2)
        EVO_TRY(evo_scratch_write(scratch, header[0], header[1]));
    return EVO_OK;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

void evo_scratch_free(evo_scratch *scratch) {
    if (*scratch->folder.text) nftw(scratch->folder.text, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
    evo_bytes_free(&scratch->output);
}

evo_status evo_scratch_read(const evo_scratch *scratch, const char *name, evo_bytes *contents) {
    evo_path path;
    contents->size = 0;
    EVO_TRY(evo_path_print(&path, "%s/%s", scratch->folder.text, name));
    EVO_TRY(evo_bytes_append(contents, "", 0));
    return evo_file_read(path.text, MAX_OUTPUT, contents);
}

evo_status evo_scratch_run(evo_scratch *scratch, const char *source, const char *format, ...) {
    char command[2048];
    va_list values;
    va_start(values, format);
    vsnprintf(command, sizeof command, format, values);
    va_end(values);
    EVO_AUTO(evo_bytes) script = {0};
    EVO_TRY(evo_bytes_print(&script, PRELUDE "exec </dev/null >\"$1/output\" 2>&1; %s", command));
    const char *words[] = {"sh", "-c", script.data, "sh", scratch->folder.text, source, NULL};
    pid_t child;
    int status, error = posix_spawn(&child, "/bin/sh", NULL, NULL, (char *const *)words, environ);
    while (!error && waitpid(child, &status, 0) < 0) error = errno == EINTR ? 0 : errno;
    if (error) return evo_fail(EVO_FAILED, "cannot run the compiler: %s", strerror(error));
    /* Ctrl-C reaches the compiler too, and its failure must not pass for the source's. */
    if (evo_stop_signal && status != 0) return evo_fail(EVO_FAILED, "the compiler was interrupted");
    scratch->succeeded = status == 0;
    return evo_scratch_read(scratch, "output", &scratch->output);
}
