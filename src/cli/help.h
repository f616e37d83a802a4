/* The table of commands, and the help that is made from it. */
#pragma once

#include "cli/command.h"

/* As the user typed it, for commands that we suggest. */
extern const char *evo_program_name;

evo_status evo_command_find(const char *name, const evo_command **command);
/* With NULL, the list of commands. */
void evo_print_help(const evo_command *command);
