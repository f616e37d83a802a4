/* A command is a table. commands/NAME.c defines `const evo_command evo_command_NAME`, and the build
 * registers it. */
#pragma once

#include "common/json.h"

typedef struct evo_option {
    const char *name;  /* without the dashes */
    const char *value; /* what the help calls it; NULL if it takes none */
    const char *help;
} evo_option;

#define EVO_SET_OPTION                                                                             \
    { "set", "KEY=VALUE", "override a setting, as in stop.generations=200; repeatable" }

enum { EVO_MAX_OPTIONS = 32 }; /* of one command, with the common ones */

typedef struct evo_command evo_command;

typedef struct evo_arguments {
    const evo_command *command;
    const char **operands, **overrides; /* each ends with NULL */
    int operand_count, override_count;
    const char *names[EVO_MAX_OPTIONS + 1], *values[EVO_MAX_OPTIONS];
    bool json;
} evo_arguments;

struct evo_command {
    const char *name, *operands, *summary;
    const char *details;       /* may be NULL */
    int place;                 /* in the help's list, lowest first */
    const evo_option *options; /* then {0}; may be NULL */
    int fewest_operands, most_operands;
    bool parallel;  /* under a launcher, the other ranks play for it */
    bool stoppable; /* it watches evo_stop_signal, so a signal does not kill it */

    /* Adds its answer to `output`, which --json prints. It may return EVO_STOPPED with one. */
    evo_status (*run)(const evo_arguments *arguments, cJSON *output);
    /* Prints the answer for a person; may be NULL. */
    evo_status (*show)(const evo_arguments *arguments, const cJSON *output);
};

extern const evo_option EVO_COMMON_OPTIONS[];
/* As the user typed it, for commands that we suggest. */
extern const char *evo_program_name;

evo_status evo_command_find(const char *name, const evo_command **command);
/* In the order of their places, by rising `n`; then NULL. */
const evo_command *evo_command_at(size_t n);

/* `argv` is what follows the command's name. */
evo_status evo_arguments_parse(evo_arguments *arguments, const evo_command *command, int argc,
                               char **argv);
void evo_arguments_free(evo_arguments *arguments);

/* NULL if it was not given, and "" for one that takes no value. */
const char *evo_option_text(const evo_arguments *arguments, const char *name);
/* These leave `value` alone if the option was not given. */
evo_status evo_option_integer(const evo_arguments *arguments, const char *name, int64_t min,
                              int64_t max, int64_t *value);
evo_status evo_option_choice(const evo_arguments *arguments, const char *name,
                             const char *const *choices, int *value);
/* Takes 90, 90s, 30m, 12h, 2d, and as SLURM writes them 30:00, 12:00:00 and 2-00:00:00. */
evo_status evo_option_seconds(const evo_arguments *arguments, const char *name, double *value);
