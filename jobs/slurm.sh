# shellcheck shell=bash
# What train.sbatch and sweep.sbatch share: submitting a job, and seeing a run through to its end.

# shellcheck source=jobs/launch.sh
source "$EVOCADE_JOBS/launch.sh"
# Module systems are seldom written for a strict shell.
set +eu
# shellcheck source=jobs/site.sh
source "${EVOCADE_SITE:-$EVOCADE_JOBS/site.sh}" || die $BAD_INPUT "the site file failed"
set -eu

[[ -x $EVOCADE_PROGRAM ]] ||
    die $BAD_INPUT "there is no program at $EVOCADE_PROGRAM: build it, or set EVOCADE_PROGRAM in" \
        "$EVOCADE_JOBS/site.sh, or in a copy of that file that EVOCADE_SITE names"
again=$(quoted "$EVOCADE_JOBS/${script:?}" "$@")

# check_settings CONFIG OPTIONS...: a slip should cost a second, and not a wait in the queue.
check_settings() {
    local arguments=("$1")
    while shift && (($#)); do
        if [[ $1 == --set ]]; then arguments+=(--set "${2-}"); fi
        if [[ $1 == --set=* ]]; then arguments+=("$1"); fi
    done
    "$EVOCADE_PROGRAM" check --no-trial "${arguments[@]}" >/dev/null
}

# submit SBATCH_OPTIONS... SCRIPT ARGUMENTS...
submit() {
    local options
    command -v sbatch >/dev/null || die 1 "there is no sbatch here; without SLURM, use jobs/local.sh"
    read -ra options <<<"$EVOCADE_SBATCH"
    EVOCADE_JOBS=$EVOCADE_JOBS exec sbatch ${options[@]+"${options[@]}"} "$@"
}

# Rank 0 touches the file $ledger. Its time is compared only with itself, since nodes' clocks differ.
shows_life() {
    local touched
    ((SECONDS > looked_at)) || return 0
    looked_at=$SECONDS
    touched=$(stat -c %Y "$ledger" 2>/dev/null) || true
    if [[ $touched != "$last_touched" ]]; then last_touched=$touched alive_at=$SECONDS; fi
    ((SECONDS - alive_at > EVOCADE_STALL_SECONDS)) || return 0
    say "rank 0 has shown no life for $EVOCADE_STALL_SECONDS s; ending it"
    return 1
}

# Counts launches since the newest checkpoint changed. The count is kept in a file to outlast requeues.
count_try() {
    local out=$1 newest tries=0 known=''
    newest=$(find "$out/checkpoints" -name 'gen-*.h5' -printf '%f\n' 2>/dev/null | sort -V | tail -n 1) || true
    if [[ -s $ledger ]]; then read -r tries known <"$ledger"; fi
    [[ $newest == "$known" ]] || tries=0
    if ((tries >= EVOCADE_TRIES)); then
        rm -f "$ledger"
        die 1 "giving up after $tries launches without a new checkpoint. Mend the cause above" \
            "(or allow more time for a generation), then go on with: $again"
    fi
    echo "$((tries + 1)) $newest" >"$ledger" || die 1 "cannot write in $out"
}

this_job() {
    if [[ ${SLURM_ARRAY_TASK_ID-} ]]; then
        echo "${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID"
    else
        echo "$SLURM_JOB_ID"
    fi
}

# Whether SLURM is ending the job: it was cancelled, or preempted, and then SLURM requeues it itself.
is_ending() {
    local state
    state=$(squeue --noheader --jobs "$(this_job)" --format %T) || true
    [[ $state && $state != RUNNING ]]
}

requeue() {
    if ! is_ending && scontrol requeue "$(this_job)"; then
        die $STOPPED "stopped and requeued"
    fi
    die $STOPPED "stopped. Unless SLURM requeues this job, go on with: $again"
}

# supervise CONFIG OUT OPTIONS...: returns once the run has finished, and otherwise exits.
supervise() {
    local config=$1 out=$2 launcher status ledger looked_at alive_at last_touched
    read -ra launcher <<<"$EVOCADE_LAUNCHER"
    mkdir -p -- "$out" || exit 1
    ledger=$(realpath -- "$out")/.job-$SLURM_JOB_ID
    while [[ ! $stop_requested ]]; do
        count_try "$out"
        status=0 looked_at=0 alive_at=$SECONDS last_touched=''
        # Without SLURM_KILL_BAD_EXIT, srun would let the other ranks wait for a lost one.
        EVOCADE_HEARTBEAT=$ledger SLURM_KILL_BAD_EXIT=1 launch shows_life \
            "${launcher[@]}" "$EVOCADE_PROGRAM" run "$config" --out "$out" --resume "${@:3}" || status=$?
        if ((status == 0)) && [[ -f $out/result.json ]]; then
            rm -f "$ledger"
            return
        elif ((status == BAD_INPUT)); then
            rm -f "$ledger"
            exit $BAD_INPUT
        elif [[ $stop_requested || ($status == "$STOPPED" && " $*" == *" --time-limit"*) ]] || is_ending; then
            break
        fi
        # A clean stop counts too: when a rank is lost, srun sends SIGTERM to the others.
        say "the launch ended with status $status before the run finished"
    done
    requeue
}
