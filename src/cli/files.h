/* The files that a user names on the command line. */
#pragma once

#include "cli/command.h"
#include "master/config/config.h"

/* From the first operand and --set. */
evo_status evo_load_given_config(const evo_arguments *arguments, evo_config *config);
/* Replaces any file but one of a run's own. */
evo_status evo_write_given_file(const char *path, evo_span contents);
