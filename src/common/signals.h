/* Signals that ask a run to stop at its last whole generation. */
#pragma once

#include "common/error.h"

#include <signal.h>

extern volatile sig_atomic_t evo_stop_signal;

/* Call this before MPI starts: an early SIGUSR1 kills a rank that has no handler. */
evo_status evo_catch_stop_signals(void);
/* After that, puts back the handlers that were there before. */
void evo_release_stop_signals(void);
