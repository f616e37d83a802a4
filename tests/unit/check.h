/* Assertions on statuses. */
#pragma once

#include "common/error.h"

#include <criterion/criterion.h>
#include <string.h>

#define assert_ok(call) cr_assert_eq((call), EVO_OK, "%s: %s", #call, evo_last_error())

/* The call is refused as bad input, with `words` in the message. */
#define assert_refused(call, words)                                                                \
    do {                                                                                           \
        cr_assert_eq((call), EVO_BAD_INPUT, "%s was not refused", #call);                          \
        cr_assert(strstr(evo_last_error(), words), "no \"%s\" in: %s", words, evo_last_error());   \
    } while (0)
