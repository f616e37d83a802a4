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

submission='' # the script gives this option only to the job that it submits
if [[ ${1-} == --submission ]]; then submission=$2 && shift 2; fi

usage="usage: [sbatch [SBATCH OPTIONS]] jobs/train.sbatch CONFIG OUT [OPTIONS OF evocade run]"
if [[ ${1-} == --help ]]; then echo "$usage" && exit; fi
if (($# < 2)) || [[ $1 == -* || $2 == -* ]]; then echo "$usage" >&2 && exit 2; fi

# SLURM runs a copy of this file. A job learns where the original is from its submission, or else
# from scontrol, which may list every task of an array.
original=${BASH_SOURCE[0]}
# shellcheck source=/dev/null
if [[ $submission ]]; then source "$submission/environment.sh"; fi
[[ ${EVOCADE_JOBS-} || -f ${original%/*}/slurm.sh || ! ${SLURM_JOB_ID-} ]] ||
    original=$(sed -n '/^ *Command=/{s///;s/[.]sbatch .*//;p;q;}' <<<"$(scontrol show job "$SLURM_JOB_ID")")
EVOCADE_JOBS=${EVOCADE_JOBS:-$(realpath -- "$(dirname -- "$original")")}
script=train.sbatch
# shellcheck source=jobs/slurm.sh
source "$EVOCADE_JOBS/slurm.sh"

config=$1
if [[ ${SLURM_JOB_ID-} ]]; then
    if [[ $submission ]]; then use_copied_config; fi
    supervise "$config" "${@:2}" || exit
else
    check_settings "$@"
    new_submission "$config" "$2"
    submit '' "$@"
fi
