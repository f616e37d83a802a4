#!/usr/bin/env bash
# Trains every variant of a configuration with every seed, as a job array with a folder for each run.
# Submitting it again finishes the unfinished. Site details go in jobs/site.sh; see docs/clusters.md.
#
#SBATCH --job-name=evocade-sweep
#SBATCH --ntasks=4
#SBATCH --time=04:00:00
#SBATCH --signal=B:USR1@120
#SBATCH --requeue
#SBATCH --open-mode=append
set -euo pipefail

usage="usage: jobs/sweep.sbatch CONFIG OUT VARIANTS [SEEDS]
VARIANTS is a file with one line of --set options for each variant; the line 'default' sets nothing.
Each variant is trained with the seeds 1 to SEEDS (default 3)."
if [[ ${1-} == --help ]]; then echo "$usage" && exit; fi
if (($# < 3 || $# > 4)) || [[ ! ${4-3} =~ ^[1-9][0-9]{0,3}$ ]]; then echo "$usage" >&2 && exit 2; fi
config=$1 out=$2 variants_file=$3 seeds=${4-3}

# SLURM runs a copy of this file, so a job must ask where the original is.
original=${BASH_SOURCE[0]}
[[ ${EVOCADE_JOBS-} || -f ${original%/*}/slurm.sh || ! ${SLURM_JOB_ID-} ]] ||
    original=$(scontrol show job "$SLURM_JOB_ID" | sed -n '/^ *Command=/{s///;s/[.]sbatch .*//;p;}')
EVOCADE_JOBS=${EVOCADE_JOBS:-$(realpath -- "$(dirname -- "$original")")}
script=sweep.sbatch
# shellcheck source=jobs/slurm.sh
source "$EVOCADE_JOBS/slurm.sh"

# Sets `options` to a line's words. xargs reads quotes as a shell does, but runs nothing in them.
split_options() {
    local words
    options=()
    [[ ${1,,} != default ]] || return 0
    words=$(xargs printf '%s\n' <<<"$1") || return 1
    mapfile -t options <<<"$words"
    set -- "${options[@]}"
    while (($#)); do
        if [[ $1 == --set && $# -gt 1 ]]; then shift; elif [[ $1 != --set=* ]]; then return 1; fi
        [[ ${1#--set=} != seed=* ]] || return 1
        shift
    done
}

# A variant's folders are named for its settings, so that lines can be added and moved later.
name_of_options() {
    local name=default
    if ((${#options[@]})); then
        name=$(printf '%s\n' "${options[@]}" | sed -e '/^--set$/d' -e 's/^--set=//' | paste -sd, |
            LC_ALL=C tr -cs 'A-Za-z0-9.,=+\n-' _)
    fi
    if ((${#name} > 150)); then name=${name:0:140}-$(cksum <<<"$name" | cut -d' ' -f1); fi
    echo "$name"
}

read_variants() {
    local line number=0 name
    local -A line_of
    variants=() names=()
    [[ -f $variants_file ]] || die $BAD_INPUT "there is no file of variants at $variants_file"
    while read -r line || [[ $line ]]; do
        number=$((number + 1))
        [[ $line ]] || continue
        split_options "$line" || die $BAD_INPUT "$variants_file, line $number is \"$line\", but must" \
            "be 'default', or --set KEY=VALUE options for any keys but the seed"
        name=$(name_of_options)
        [[ ! ${line_of[$name]-} ]] ||
            die $BAD_INPUT "$variants_file, line $number has the same folder as line ${line_of[$name]}"
        line_of[$name]=$number variants+=("$line") names+=("$name")
    done < <(LC_ALL=C sed -E -e $'1s/^\xef\xbb\xbf//' -e 's/\r$//' -e 's/\r/\n/g' -- "$variants_file" |
        sed -E 's/(^|[[:space:]])#.*//')
    ((${#variants[@]})) || die $BAD_INPUT "$variants_file has no variants"
}

folder_of() { echo "$out/${names[$1 / seeds]}-seed$(($1 % seeds + 1))"; }

train() {
    split_options "${variants[$1 / seeds]}"
    supervise "$config" "$(folder_of "$1")" ${options[@]+"${options[@]}"} --set "seed=$(($1 % seeds + 1))"
}

read_variants
runs=$((${#variants[@]} * seeds))
if [[ ${SLURM_ARRAY_TASK_ID-} ]]; then
    if ((SLURM_ARRAY_TASK_ID < runs)); then train "$SLURM_ARRAY_TASK_ID"; fi
    exit
fi

unfinished=()
for ((run = 0; run < runs; run++)); do
    [[ -f $(folder_of $run)/result.json ]] || unfinished+=("$run")
done
say "${#unfinished[@]} of $runs runs are unfinished; see them with: evocade inspect $(quoted "$out")/*"
((${#unfinished[@]})) || exit 0
if [[ ${SLURM_JOB_ID-} ]]; then # one job and no array: the runs take turns
    for run in "${unfinished[@]}"; do train "$run"; done
else
    for variant in "${variants[@]}"; do
        split_options "$variant"
        check_settings "$config" ${options[@]+"${options[@]}"}
    done
    submit --array="$(IFS=, && echo "${unfinished[*]}")" "$original" "$@"
fi
