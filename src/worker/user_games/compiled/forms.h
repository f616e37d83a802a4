/* Compiles a user's source within a wrapper, to game.so in the scratch folder. */
#pragma once

#include "worker/user_games/compiled/probing.h"

#define EVO_SHARED_OBJECT "-O3 -shared -fvisibility=hidden -Wl,-z,defs -Wl,-Bsymbolic "

typedef struct evo_target {
    const char *name, *options;
    int lanes;
} evo_target;

/* With embedded/wrapper.h. If that fails, it says what stopped the vectoriser. */
evo_status evo_compile_vectorised(evo_scratch *scratch, const char *path, const evo_probed *probed,
                                  const evo_target *isa, evo_bytes *obstacle);
/* With embedded/rows.h, if that suits the game. */
evo_status evo_compile_rows(evo_scratch *scratch, const char *path, const evo_probed *probed,
                            const evo_target *isa, bool *made);
/* With embedded/single.h, if the source has a plugin's table. */
evo_status evo_compile_single(evo_scratch *scratch, const char *path, const evo_target *isa,
                              bool *made);
