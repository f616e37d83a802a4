# shellcheck shell=bash
# The start of train.sbatch and sweep.sbatch: reads the site file, and finds the program.

# shellcheck source=jobs/messages.sh
source "$EVOCADE_JOBS/messages.sh"
# shellcheck source=jobs/configuration.sh
source "$EVOCADE_JOBS/configuration.sh"
# shellcheck source=jobs/submission.sh
source "$EVOCADE_JOBS/submission.sh"
if [[ ${SLURM_JOB_ID-} ]]; then
    # shellcheck source=jobs/supervise.sh
    source "$EVOCADE_JOBS/supervise.sh"
fi

# Module systems are seldom written for a strict shell.
set +eu
# shellcheck source=jobs/site.sh
source "${EVOCADE_SITE:-$EVOCADE_JOBS/site.sh}" || die $BAD_INPUT "the site file failed"
set -eu

[[ -x $EVOCADE_PROGRAM ]] ||
    die $BAD_INPUT "there is no program at $EVOCADE_PROGRAM: build it, or set EVOCADE_PROGRAM in" \
        "$EVOCADE_JOBS/site.sh, or in a copy of that file that EVOCADE_SITE names"
again=$(quoted "$EVOCADE_JOBS/${script:?}" "$@")
if [[ ${SLURM_JOB_ID-} ]]; then prepare_job; fi
