/* Failing with a message, and passing a failure up. */
#pragma once

#include <evocade/status.h>

#define EVO_PRINTF(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))

enum { EVO_ERROR_SIZE = 4096 };

EVO_PRINTF(1) void evo_set_error(const char *format, ...);

/* return evo_fail(EVO_BAD_INPUT, "...", ...); the arguments may include evo_last_error(). */
#define evo_fail(status, ...) (evo_set_error(__VA_ARGS__), (status))

#define EVO_TRY(call)                                                                              \
    do {                                                                                           \
        evo_status tried_ = (call);                                                                \
        if (tried_ != EVO_OK) return tried_;                                                       \
    } while (0)

/* As EVO_TRY, and puts "place: " before the message. */
#define EVO_TRY_IN(place, call)                                                                    \
    do {                                                                                           \
        evo_status tried_ = (call);                                                                \
        if (tried_ != EVO_OK) return evo_fail(tried_, "%s: %s", place, evo_last_error());          \
    } while (0)

/* Replaces the characters that a terminal would obey, except tabs and line feeds, by '?'. Errors
 * and notices have been through this. */
void evo_make_printable(char *text);

EVO_PRINTF(1) void evo_notice(const char *format, ...);

typedef struct evo_listener {
    evo_notice_handler *handler;
    void *context;
} evo_listener;

/* Sets who gets the notices, and returns who did. */
evo_listener evo_swap_listener(evo_listener next);
