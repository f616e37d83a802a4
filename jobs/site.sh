# shellcheck shell=bash
# Everything that depends on your cluster. train.sbatch and sweep.sbatch read this file, both when
# they submit a job and inside it. Edit it, or name a copy of your own in EVOCADE_SITE.

# What the program was built with, such as:
#   module load gcc openmpi hdf5

# The program, on a file system that every node sees.
# Installed scripts have a link to theirs beside them.
if [[ -x $EVOCADE_JOBS/evocade ]]; then : "${EVOCADE_PROGRAM:=$(realpath "$EVOCADE_JOBS/evocade")}"; fi
# A Python script or a Gymnasium id needs the one that pip installed, so activate its environment above.
if needs_python "${1-}"; then : "${EVOCADE_PROGRAM:=$(command -v evocade)}"; fi
: "${EVOCADE_PROGRAM:=${EVOCADE_BUILD:-$EVOCADE_JOBS/../build}/evocade}"

# What starts one rank for each of the job's tasks: "srun --mpi=pmix" or "mpirun" for Open MPI,
# "srun --mpi=pmi2" or "mpiexec" for MPICH.
: "${EVOCADE_LAUNCHER:=srun --mpi=pmix}"

# Options for sbatch, such as "--account=games --partition=batch --ntasks=128 --time=12:00:00".
: "${EVOCADE_SBATCH:=}"

# Rank 0 is taken for hung after this many seconds without a sign of life. It must exceed the time
# to start all ranks, to breed one generation, and to make one step of the game.
: "${EVOCADE_STALL_SECONDS:=600}"

# Launches in a row that may end without a new checkpoint, before the job gives up.
: "${EVOCADE_TRIES:=4}"
