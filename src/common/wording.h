/* Advice in a message names flags and commands only to a caller who has them. */
#pragma once

#include <stdbool.h>

/* Set by the program. The library's callers, in C or Python, have options and functions. */
extern bool evo_on_command_line;

static inline const char *evo_wording(const char *on_command_line, const char *in_library) {
    return evo_on_command_line ? on_command_line : in_library;
}

#define EVO_ACCEPT_CHANGED_GAME                                                                    \
    evo_wording("--accept-changed-game", "the option accept_changed_game")
