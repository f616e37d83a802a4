/* Reads what a compiler's vectoriser says of the loop of wrapper.h. */
#pragma once

#include "common/bytes.h"

/* Unless it was vectorised, each appends "FILE:LINE: why", or only why if no line of the user's is
 * to blame. Files within `scratch` are ours. Both cut `remarks` into lines. */
evo_status evo_find_gcc_obstacle(char *remarks, const char *scratch, evo_bytes *obstacle);
evo_status evo_find_clang_obstacle(char *remarks, const char *scratch, evo_bytes *obstacle);
