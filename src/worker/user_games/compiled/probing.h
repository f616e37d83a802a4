/* Tries a user's source out, to learn what the wrappers need to know of it. */
#pragma once

#include "worker/user_games/compiled/compiler.h"

/* The compiler's options for embedded/prelude.h. */
#define EVO_PRELUDE "-w -include \"$1/prelude.h\" "

typedef struct evo_probed {
    evo_bytes sizes;      /* sizes.h of the source as it is; empty if the probe refused it */
    evo_bytes lane_sizes; /* the same after the prelude */
    evo_bytes obstacle;   /* why it cannot be vectorised; or empty */
    const char *options;  /* for the prelude */
} evo_probed;

evo_status evo_probe(evo_scratch *scratch, const char *path, evo_probed *probed);
void evo_probed_free(evo_probed *probed);
