/* What a user's code can do to our process: crash it, end it, or change how it rounds. */
#pragma once

#include "common/error.h"

#include <stdbool.h>

/* The path of the plugin whose code is running; else NULL. */
extern const char *volatile evo_running_plugin;

/* From now on, a crash or an exit() within a plugin names it on standard error and ends the process
 * with EVO_FAILED. Memory may be corrupt by then, so nothing more is written to the run. */
evo_status evo_guard_against_crashes(void);

/* Puts back rounding to nearest and gradual underflow. Returns whether they had been changed. */
bool evo_restore_float_modes(void);
