/* What a user's code can do to our process: crash it, end it, or change how it rounds. */
#pragma once

#include "common/error.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

/* Shared with the crash handler and the watchdog. */
extern _Atomic(const char *)
    evo_running_plugin;                 /* such as "the plugin PATH"; NULL outside its code */
extern atomic_uint evo_plugin_calls;    /* changes whenever one begins */
extern atomic_bool evo_plugin_starting; /* the call makes a new copy of the game */
/* What the run ends with, once the watchdog has made a call fail; else EVO_OK. */
extern _Atomic(evo_status) evo_plugin_interruption;

/* Goes before each call of a user's code in this process. A command has a NULL label. */
static inline void evo_enter_plugin(const char *label) {
    atomic_store_explicit(&evo_running_plugin, label, memory_order_relaxed);
    unsigned calls = atomic_load_explicit(&evo_plugin_calls, memory_order_relaxed);
    atomic_store_explicit(&evo_plugin_calls, calls + 1, memory_order_relaxed);
}

static inline void evo_leave_plugin(void) {
    atomic_store_explicit(&evo_running_plugin, NULL, memory_order_relaxed);
}

/* Runs a statement that calls the code of a user's game. */
#define EVO_VISIT(user_game, statement)                                                            \
    do {                                                                                           \
        evo_enter_plugin((user_game)->label);                                                      \
        statement;                                                                                 \
        evo_leave_plugin();                                                                        \
    } while (0)

/* If a user's code is running, says on standard error that it did `deed`, and ends the process.
 * Safe in a signal handler. */
void evo_blame_running_plugin(const char *deed, evo_status status);

/* Until as many releases, a crash or an exit() within a plugin names it on standard error and ends
 * the process with EVO_FAILED. Memory may be corrupt by then, so nothing more is written to the
 * run. A process that the plugin forks is its own affair. */
evo_status evo_guard_against_crashes(void);
void evo_release_crash_guard(void);

/* Puts back rounding to nearest and gradual underflow. Returns whether they had been changed. */
bool evo_restore_float_modes(void);
