/* A call of the library that all ranks make: rank 0 does the work, and the others play for it. */
#pragma once

#include "worker/interface/game.h"

typedef struct evo_call {
    /* On rank 0. Unless it fails, it appends what all ranks are to get. */
    evo_status (*lead)(void *context, evo_bytes *answer);
    void *context;
    evo_model *model;   /* that the other ranks play; NULL if rank 0 names it */
    bool catch_signals; /* which then stop it */
    bool may_nest;      /* within another call, this rank leads it alone */

    /* These are set for the caller. */
    bool nested;
    int signal; /* that came, or 0 */
} evo_call;

/* Gives every rank the status of rank 0, and its answer or its error. */
evo_status evo_call_on_all_ranks(evo_call *call, evo_bytes *answer);
