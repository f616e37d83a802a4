/* One live run in a folder, and no lock that outlasts its run.
 *
 * The lock file names its owner, who holds flock on it and touches it every second. On the owner's
 * host, flock tells at once whether it lives. From other hosts it cannot be trusted (Lustre may
 * have none, or one for each node; NFS may keep a dead node's), so there the touches tell. */
#pragma once

#include "common/error.h"

#include <stdbool.h>

typedef struct evo_lock evo_lock;

/* A folder in use is bad input. */
evo_status evo_lock_take(const char *folder, evo_lock **lock);
/* Fails if another run took over while this one stood still. */
evo_status evo_lock_confirm(const evo_lock *lock);
/* Takes NULL. */
void evo_lock_release(evo_lock *lock);
/* Never waits, so for a run on another host it relies on the clocks roughly agreeing. */
bool evo_lock_is_held(const char *folder);
