/* This process's place among the ranks. A call of the program or the library starts with a join.
 * Then rank 0 does the work, the others serve it, and all end the call together. */
#pragma once

#include "common/bytes.h"

/* The host's communicator, as MPI_Comm_c2f gives it, for later joins; NULL for MPI_COMM_WORLD. */
void evo_cluster_use(const int *communicator);

/* Starts MPI, if a launcher started this process. Install signal handlers first. */
evo_status evo_cluster_join(void);
/* Within a call. Without a launcher, the process is rank 0 of 1. */
int evo_cluster_rank(void);
int evo_cluster_size(void);
/* The same between calls. If it has to start MPI, all ranks must call it. */
evo_status evo_cluster_place(int *rank, int *size);

/* Rank 0 has let this worker go. */
void evo_cluster_released(void);
/* A worker may be this long in a step of its game, so the end of the call must wait for that. */
void evo_cluster_allow_steps_of(double seconds);

/* Every rank ends a call with this: the workers are released with rank 0's `status`, and get its
 * `answer`. If a worker hangs, the only way out is to abort the job. */
void evo_cluster_end_call(evo_status status, evo_bytes *answer);
/* Ends the call if there is one, and then MPI, unless the host started that. Call it last, after
 * all output. */
evo_status evo_cluster_leave(evo_status status);
