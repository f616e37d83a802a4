#!/usr/bin/env bash
# Starts or continues a run, and sees it through time limits, preemption and lost ranks.
# Account, modules and launcher go in jobs/site.sh; see docs/clusters.md.
#
#SBATCH --job-name=evocade
#SBATCH --ntasks=16
#SBATCH --time=04:00:00
#SBATCH --signal=B:USR1@120
#SBATCH --requeue
#SBATCH --open-mode=append
set -euo pipefail

usage="usage: [sbatch [SBATCH OPTIONS]] jobs/train.sbatch CONFIG OUT [OPTIONS OF evocade run]"
if [[ ${1-} == --help ]]; then echo "$usage" && exit; fi
if (($# < 2)) || [[ $1 == -* || $2 == -* ]]; then echo "$usage" >&2 && exit 2; fi

# SLURM runs a copy of this file, so a job must ask where the original is.
original=${BASH_SOURCE[0]}
[[ ${EVOCADE_JOBS-} || -f ${original%/*}/slurm.sh || ! ${SLURM_JOB_ID-} ]] ||
    original=$(scontrol show job "$SLURM_JOB_ID" | sed -n '/^ *Command=/{s///;s/[.]sbatch .*//;p;}')
EVOCADE_JOBS=${EVOCADE_JOBS:-$(realpath -- "$(dirname -- "$original")")}
script=train.sbatch
# shellcheck source=jobs/slurm.sh
source "$EVOCADE_JOBS/slurm.sh"

if [[ ${SLURM_JOB_ID-} ]]; then
    supervise "$@"
else
    check_settings "$1" "${@:3}"
    submit "$original" "$@"
fi
