/* This process's place among the ranks that a launcher started. */
#pragma once

#include "common/bytes.h"

/* Starts MPI, if a launcher started this process. Install signal handlers first. */
evo_status evo_cluster_join(void);
/* Before a join, or without a launcher, the process is rank 0 of 1. */
int evo_cluster_rank(void);
int evo_cluster_size(void);

/* All that a rank above 0 does: plays for rank 0 until that leaves. Returns the status that rank 0
 * left with, so that every rank exits alike. Rank 0 reports it, so the error's text is empty
 * unless this rank lost touch with rank 0. */
evo_status evo_serve(void);
/* For evo_serve: rank 0 has let this worker go. */
void evo_cluster_released(void);

/* Every rank ends a job with this if another may follow: the workers are released with rank 0's
 * `status`, and get its `words`. MPI stays up, and the next join waits for all ranks. */
void evo_cluster_end_call(evo_status status, evo_bytes *words);

/* Ends MPI, and on rank 0 first releases the workers with `status`. Call it last, after all output:
 * if a worker hangs, the only way out is to abort the job. */
evo_status evo_cluster_leave(evo_status status);
