#include "common/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static _Thread_local char last_error[EVO_ERROR_SIZE];
static evo_notice_handler *notice_handler;
static void *notice_context;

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
    notice_handler = handler;
    notice_context = context;
}

void evo_notice(const char *format, ...) {
    char message[EVO_ERROR_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    if (notice_handler) notice_handler(notice_context, message);
}
