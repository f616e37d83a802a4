/* What a user's code can do to our process: crash it, end it, or change how it rounds. */
#pragma once

#include "common/error.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

/* Shared with the crash handler and the watchdog. */
extern _Atomic(const char *) evo_running_plugin; /* its path; NULL outside a plugin's code */
extern atomic_bool evo_plugin_stirred;           /* a call has begun since this was cleared */

/* Goes before each call of a plugin's code. A game that is not from a file has a NULL path. */
static inline void evo_enter_plugin(const char *path) {
    atomic_store_explicit(&evo_running_plugin, path, memory_order_relaxed);
    atomic_store_explicit(&evo_plugin_stirred, true, memory_order_relaxed);
}

static inline void evo_leave_plugin(void) {
    atomic_store_explicit(&evo_running_plugin, NULL, memory_order_relaxed);
}

/* If a plugin's code is running, says on standard error that it did `deed`, and ends the process.
 * Safe in a signal handler. */
void evo_blame_running_plugin(const char *deed, evo_status status);

/* From now on, a crash or an exit() within a plugin names it on standard error and ends the process
 * with EVO_FAILED. Memory may be corrupt by then, so nothing more is written to the run. */
evo_status evo_guard_against_crashes(void);

/* Puts back rounding to nearest and gradual underflow. Returns whether they had been changed. */
bool evo_restore_float_modes(void);
