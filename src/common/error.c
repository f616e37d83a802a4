#include "common/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static _Thread_local char last_error[EVO_ERROR_SIZE];
static evo_listener listener;

const char *evo_last_error(void) { return last_error; }

void evo_make_printable(char *text) {
    for (unsigned char *c = (unsigned char *)text; *c; c++) {
        if (c[0] == 0xC2 && c[1] >= 0x80 && c[1] < 0xA0) c[0] = c[1] = '?'; /* C1, in UTF-8 */
        if (c[0] == '\r' && c[1] == '\n') *c = ' ';
        if ((*c < ' ' && *c != '\n' && *c != '\t') || *c == 0x7F) *c = '?';
    }
}

void evo_set_error(const char *format, ...) {
    char message[EVO_ERROR_SIZE]; /* an argument may point into last_error */
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    evo_make_printable(message);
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
    evo_make_printable(message);
    if (listener.handler) listener.handler(listener.context, message);
}
