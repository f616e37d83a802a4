/* From a user's source to a build. */
#pragma once

#include "worker/user_games/compiled/compiler.h"

/* A compiler's error is bad input, and is given as it is. A step that cannot be vectorised is no
 * error: the build says why. */
evo_status evo_compile(const char *path, evo_bytes *build);
