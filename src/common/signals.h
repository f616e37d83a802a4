/* What asks a run to stop at its last whole generation: a signal, or the time limit. */
#pragma once

#include "common/error.h"

#include <signal.h>
#include <stdbool.h>

/* The signal that came; or EVO_NO_SIGNAL if the host asked in another way. */
extern volatile sig_atomic_t evo_stop_signal;
enum { EVO_NO_SIGNAL = -1 };
/* On evo_seconds' clock; 0 for none. */
extern double evo_stop_deadline;

/* While it is set, this thread is told of neither. */
extern _Thread_local bool evo_defers_stops;

/* EVO_STOPPED once either has come. */
evo_status evo_check_stop(void);
/* The same, for long work on rank 0, which also shows life meanwhile. */
evo_status evo_keep_going(void);

/* Call this before MPI starts: an early SIGUSR1 kills a rank that has no handler. A process
 * that a game forks gets the handlers of before. */
evo_status evo_catch_stop_signals(void);
/* After that, puts back the handlers that were there before. */
void evo_release_stop_signals(void);
