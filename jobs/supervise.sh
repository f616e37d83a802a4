# shellcheck shell=bash
# Inside a SLURM job: launches a run until it has finished, and requeues the job when time is up.

# shellcheck source=jobs/launch.sh
source "$EVOCADE_JOBS/launch.sh"
stop_at=''

this_job() {
    if [[ ${SLURM_ARRAY_TASK_ID-} ]]; then
        echo "${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID"
    else
        echo "$SLURM_JOB_ID"
    fi
}

# ask_squeue FORMAT: prints nothing if squeue fails.
ask_squeue() { squeue --noheader --jobs "$(this_job)" --format "$1" || true; }

was_requeued() { ((${SLURM_RESTART_COUNT:-0} > 0)); }

prepare_job() {
    # Or srun would inherit sbatch's --export, and keep the heartbeat and modules from the ranks.
    export SLURM_EXPORT_ENV=ALL
    unset SRUN_EXPORT_ENV
    # SLURM's warning comes up to three minutes before the time limit, so a short job would stop as
    # soon as it starts. Such a job ignores the warning, and stops after three quarters of its time.
    if [[ $(ask_squeue %l) =~ ^([0-4]):([0-9]{2})$ ]]; then
        stop_at=$(((BASH_REMATCH[1] * 60 + 10#${BASH_REMATCH[2]}) * 3 / 4))
        trap : USR1
        stop_requested=$terminated
    fi
}

# Rank 0 touches the heartbeat file. Its time is compared only with itself, since nodes' clocks differ.
shows_life() {
    local touched
    ((SECONDS > looked_at)) || return 0
    looked_at=$SECONDS
    touched=$(stat -c %Y "$heartbeat" 2>/dev/null) || true
    if [[ $touched != "$last_touched" ]]; then last_touched=$touched alive_at=$SECONDS; fi
    ((SECONDS - alive_at > EVOCADE_STALL_SECONDS)) || return 0
    say "rank 0 has shown no life for $EVOCADE_STALL_SECONDS s; ending it"
    return 1
}

watch_launch() {
    if [[ $stop_at ]] && ((SECONDS >= stop_at)); then stop_requested=1; fi
    shows_life
}

# Counts launches since the run last saved work, in a checkpoint or in its journal, and fails if
# there were too many. The count is kept in the heartbeat file, to outlast requeues.
count_try() {
    local out=$1 newest tries=0 known=''
    newest=$(find "$out/checkpoints" -name 'gen-*.h5' -printf '%f\n' 2>/dev/null | sort -V | tail -n 1) || true
    newest+=$(find "$out" -maxdepth 1 -name episodes.journal -printf '+%s' 2>/dev/null) || true
    if [[ -s $heartbeat ]]; then read -r tries known <"$heartbeat"; fi
    [[ $newest == "$known" ]] || tries=0
    if ((tries >= EVOCADE_TRIES)); then
        say "giving up after $tries launches without a new checkpoint in $out. Mend the cause above" \
            "(or allow more time for an episode), then go on with: ${again:?}"
        return 1
    fi
    echo "$((tries + 1)) $newest" >"$heartbeat"
}

# Whether SLURM is ending the job, which was cancelled or preempted. It sends SIGTERM to such a job,
# and that decides if squeue does not answer.
is_ending() {
    local state
    state=$(ask_squeue %T)
    if [[ $state ]]; then
        [[ $state != RUNNING ]]
    else
        sleep 1 # the ranks may have got the signal before this script
        [[ $terminated ]]
    fi
}

# Exits. A job that is ending is left to SLURM, since `scontrol requeue` would undo a cancellation.
requeue() {
    if ! is_ending && scontrol requeue "$(this_job)"; then
        die "$STOPPED" "stopped and requeued"
    fi
    die "$STOPPED" "stopped. Unless SLURM requeues this job, go on with: ${again:?}"
}

# supervise CONFIG OUT OPTIONS...: returns 0 once the run has finished, or else the status of its
# failure. It exits if the job has to stop.
supervise() {
    local config=$1 out=$2 launcher status result_before heartbeat looked_at alive_at last_touched
    read -ra launcher <<<"$EVOCADE_LAUNCHER"
    mkdir -p -- "$out" || return 1
    heartbeat=$(realpath -- "$out")/.job-$SLURM_JOB_ID
    was_requeued || rm -f "$heartbeat"
    result_before=$(result_checksum "$out")
    while [[ ! $stop_requested ]]; do
        count_try "$out" || return 1
        status=0 looked_at=0 alive_at=$SECONDS last_touched=''
        # Without SLURM_KILL_BAD_EXIT, srun would let the other ranks wait for a lost one.
        EVOCADE_HEARTBEAT=$heartbeat SLURM_KILL_BAD_EXIT=1 launch watch_launch \
            "${launcher[@]}" "$EVOCADE_PROGRAM" run "$config" --out "$out" --resume "${@:3}" || status=$?
        if has_finished "$out" $status "$result_before"; then
            rm -f "$heartbeat"
            return 0
        elif ((status == BAD_INPUT)); then
            rm -f "$heartbeat"
            return $status
        elif [[ $stop_requested || ($status == "$STOPPED" && " $*" == *" --time-limit"*) ]] || is_ending; then
            break
        fi
        # A clean stop counts too: when a rank is lost, srun sends SIGTERM to the others.
        say "the launch ended with status $status before the run finished"
    done
    requeue
}
