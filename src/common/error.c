#include "common/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static _Thread_local char last_error[EVO_ERROR_SIZE];
static evo_listener listener;

const char *evo_last_error(void) { return last_error; }

void evo_set_error(const char *format, ...) {
    char message[EVO_ERROR_SIZE]; /* an argument may point into last_error */
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    memcpy(last_error, message, strlen(message) + 1);
}

void evo_set_notice_handler(evo_notice_handler *handler, void *context) {
    listener = (evo_listener){handler, context};
}

evo_listener evo_swap_listener(evo_listener next) {
    evo_listener before = listener;
    listener = next;
    return before;
}

void evo_notice(const char *format, ...) {
    char message[EVO_ERROR_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    if (listener.handler) listener.handler(listener.context, message);
}
