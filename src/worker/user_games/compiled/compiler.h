/* The C compiler, at work in a scratch folder that holds Evocade's headers. */
#pragma once

#include "common/file.h"

/* $CC, or else cc. */
const char *evo_compiler(void);

typedef struct evo_scratch {
    evo_path folder;
    evo_bytes output; /* of the latest command, with its standard error */
    bool succeeded;   /* that command */
    bool clang;       /* else the compiler is taken to be GCC */
} evo_scratch;

/* Fills a zeroed one. It fails if there is no compiler. */
evo_status evo_scratch_open(evo_scratch *scratch);
/* Removes the folder. */
void evo_scratch_free(evo_scratch *scratch);

/* Runs a shell command, from the caller's working folder. It finds the scratch folder in $1, the
 * user's source in $2, and the compiler with the options that every use has in the function
 * `compile`. */
EVO_PRINTF(3)
evo_status evo_scratch_run(evo_scratch *scratch, const char *source, const char *format, ...);
evo_status evo_scratch_write(const evo_scratch *scratch, const char *name, const char *text);
/* Replaces `contents` by one of its files. */
evo_status evo_scratch_read(const evo_scratch *scratch, const char *name, evo_bytes *contents);
