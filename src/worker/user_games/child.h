/* Another program, which answers lines with lines and may crash or hang at any time. */
#pragma once

#include "common/bytes.h"

#include <sys/types.h>

/* A zeroed child is not running. */
typedef struct evo_child {
    pid_t pid;
    int input, input_reader, output, errors;
    evo_bytes heard;
    size_t taken;          /* of `heard` */
    char last_words[1500]; /* the end of its standard error */
    bool timed_out;        /* in the latest call */
} evo_child;

/* It gets a process group of its own, and none of the launcher's variables. */
evo_status evo_child_start(evo_child *child, char *const *arguments, const char *folder);

/* A failure of these two ends the child. The message says what it did, and what it last wrote to
 * standard error. A stop signal gives EVO_STOPPED. */
evo_status evo_child_say(evo_child *child, const char *line);
/* `deadline` is on evo_seconds' clock. The line is valid until the next call. */
evo_status evo_child_hear(evo_child *child, double deadline, char **line);
/* Whether it has written anything, or has ended, by the deadline. */
bool evo_child_stirs(const evo_child *child, double deadline);
/* Ends the child for a `fault` such as "answered nonsense", and fails likewise. */
evo_status evo_child_dismiss(evo_child *child, const char *fault);

/* Closes its input, gives it a moment to leave, and kills what is left of it. */
void evo_child_stop(evo_child *child);
