/* The help, made from the commands' tables. */
#pragma once

#include "cli/command.h"

/* Appends a command's help, or with NULL the list of commands. */
evo_status evo_help(const evo_command *command, evo_bytes *text);
