#!/usr/bin/env bash
# Trains every variant of a configuration with every seed, as a job array with a folder for each run.
# Submitting it again finishes or extends the runs. Site details go in jobs/site.sh; see docs/clusters.md.
#
#SBATCH --job-name=evocade-sweep
#SBATCH --ntasks=4
#SBATCH --time=04:00:00
#SBATCH --signal=B:USR1@120
#SBATCH --requeue
#SBATCH --open-mode=append
set -euo pipefail

submission='' # the script gives this option only to the job that it submits
if [[ ${1-} == --submission ]]; then submission=$2 && shift 2; fi

usage="usage: jobs/sweep.sbatch CONFIG OUT VARIANTS [SEEDS]
VARIANTS is a file with one line of --set options for each variant; the line 'default' sets nothing.
Each variant is trained with the seeds 1 to SEEDS (default 3)."
if [[ ${1-} == --help ]]; then echo "$usage" && exit; fi
if (($# < 3 || $# > 4)) || [[ ! ${4-3} =~ ^[1-9][0-9]{0,3}$ ]]; then echo "$usage" >&2 && exit 2; fi
config=$1 out=$2 variants_file=$3 seeds=${4-3}

# SLURM runs a copy of this file. A job learns where the original is from its submission, or else
# from scontrol, which may list every task of an array.
original=${BASH_SOURCE[0]}
# shellcheck source=/dev/null
if [[ $submission ]]; then source "$submission/environment.sh"; fi
[[ ${EVOCADE_JOBS-} || -f ${original%/*}/slurm.sh || ! ${SLURM_JOB_ID-} ]] ||
    original=$(sed -n '/^ *Command=/{s///;s/[.]sbatch .*//;p;q;}' <<<"$(scontrol show job "$SLURM_JOB_ID")")
EVOCADE_JOBS=${EVOCADE_JOBS:-$(realpath -- "$(dirname -- "$original")")}
script=sweep.sbatch
# shellcheck source=jobs/slurm.sh
source "$EVOCADE_JOBS/slurm.sh"
# shellcheck source=jobs/variants.sh
source "$EVOCADE_JOBS/variants.sh"
# shellcheck source=jobs/sweep_runs.sh
source "$EVOCADE_JOBS/sweep_runs.sh"

# Queues the unfinished runs. If an array cannot have a task for each, its tasks take several in turn.
submit_sweep() {
    local variant seed runs count tasks array=''
    require_config "$config"
    read_variants "$variants_file"
    runs=$(list_runs | only_unfinished)
    count=$(grep -c . <<<"$runs") || true
    say "$count of $((${#variants[@]} * seeds)) runs are unfinished; see them with:" \
        "evocade inspect $(quoted "$out")/*"
    ((count)) || return 0
    for variant in "${!variants[@]}"; do
        split_options "${variants[variant]}"
        seed=$(existing_seed "${names[variant]}")
        check_settings "$config" "$out/${names[variant]}-seed$seed" ${options[@]+"${options[@]}"} \
            --set "seed=$seed"
    done
    new_submission "$config" "$out"
    echo "$runs" >"$submission/runs"
    tasks=$(array_limit)
    if ((tasks > count)); then tasks=$count; fi
    if ((tasks)); then array=0-$((tasks - 1)); fi
    submit "$array" "$@"
}

# A job that was given straight to sbatch has no submission yet. The first of its tasks to rename
# its own copy into place makes the one that all use, also after a requeue.
share_submission() {
    local shared
    # One job can run several sweeps, and two clusters can give the same id.
    shared=$out/.submissions/job-${SLURM_ARRAY_JOB_ID:-$SLURM_JOB_ID}
    shared+=-$(cksum <<<"${SLURM_CLUSTER_NAME-} $again" | cut -d' ' -f1)
    # In an interactive job, the same command may be typed again after an edit.
    if [[ ! ${SLURM_ARRAY_JOB_ID-} ]] && ! was_requeued; then rm -rf -- "$shared"; fi
    if [[ ! -d $shared ]]; then
        read_variants "$variants_file"
        new_submission "$config" "$out"
        list_runs >"$submission/runs"
        mv -T -- "$submission" "$shared" 2>/dev/null || rm -r "$submission"
    fi
    submission=$(realpath -e -- "$shared")
}

task=${SLURM_ARRAY_TASK_ID-}
if [[ ! ${SLURM_JOB_ID-} ]]; then
    submit_sweep "$@"
elif [[ $submission ]]; then
    train_runs "$((task + 1))~${SLURM_ARRAY_TASK_COUNT:-1}"
else
    share_submission
    if [[ $task ]]; then train_runs $((task + 1)); else train_runs '1,$'; fi
fi
