# shellcheck shell=bash
# Submitting a job. A submission is a folder under OUT/.submissions with a copy of all that the job
# reads, so that later edits do not change it:
#
#   config/NAME     the configuration
#   origin          the full path of its original
#   environment.sh  the EVOCADE_ variables, which sbatch --export=NONE would drop
#   runs            in a sweep, a line for each run

# check_settings CONFIG RUN OPTIONS...: finds a mistake now, and not after a wait in the queue. If
# the folder RUN holds a run, it must be able to go on under these settings.
check_settings() {
    local arguments=("$1")
    [[ " $* " == *" --accept-changed-game "* ]] || arguments+=(--out "$2")
    shift
    while shift && (($#)); do
        if [[ $1 == --set ]]; then arguments+=(--set "${2-}"); fi
        if [[ $1 == --set=* ]]; then arguments+=("$1"); fi
    done
    "$EVOCADE_PROGRAM" check --no-trial "${arguments[@]}" >/dev/null
}

require_config() { [[ -f $1 ]] || die "$BAD_INPUT" "there is no configuration at $1"; }

# new_submission CONFIG OUT: sets `submission` to a new folder, with a copy of CONFIG.
new_submission() {
    local name
    require_config "$1"
    mkdir -p -- "$2/.submissions"
    submission=$(mktemp -d "$(realpath -- "$2")/.submissions/$(date +%Y%m%d-%H%M%S)-XXXXXX")
    chmod '=rwx' "$submission" # as the umask allows; mktemp shuts colleagues out
    mkdir "$submission/config"
    cp --preserve=timestamps -- "$1" "$submission/config/"
    realpath --no-symlinks -- "$1" >"$submission/origin"
    for name in EVOCADE_JOBS EVOCADE_PROGRAM $(compgen -e EVOCADE_); do
        printf 'export %s=%q\n' "$name" "${!name}"
    done >"$submission/environment.sh"
}

# Sets `config` to the submission's copy. A Python script still finds the files beside its original.
use_copied_config() {
    local origin
    origin=$(<"$submission/origin")
    config=$submission/config/${origin##*/}
    if [[ $config == *.py ]]; then export EVOCADE_SCRIPT_ORIGIN=$origin; fi
}

# submit ARRAY ARGUMENTS...: queues this script for the submission. ARRAY is a range, or empty.
submit() {
    local options
    read -ra options <<<"$EVOCADE_SBATCH"
    if [[ $1 ]]; then options+=(--array="$1"); fi
    if command -v sbatch >/dev/null; then
        exec sbatch ${options[@]+"${options[@]}"} "$EVOCADE_JOBS/${script:?}" --submission "$submission" "${@:2}"
    fi
    rm -r "$submission"
    die 1 "there is no sbatch here; without SLURM, use jobs/local.sh"
}

# Prints the most tasks that one job array may have.
array_limit() {
    local settings limit=1001 # SLURM's default
    settings=$(scontrol show config 2>/dev/null) || true
    if [[ $settings =~ MaxArraySize\ *=\ *([0-9]+) ]]; then limit=${BASH_REMATCH[1]}; fi
    if [[ $settings =~ max_array_tasks=([0-9]+) ]] && ((BASH_REMATCH[1] < limit)); then
        limit=${BASH_REMATCH[1]}
    fi
    echo "$limit"
}
