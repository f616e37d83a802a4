# shellcheck shell=bash
# Runs a launcher so that any request to stop reaches the ranks as SIGUSR1. mpirun and srun forward
# that signal, while they answer SIGINT and SIGTERM by killing the ranks.

# shellcheck disable=SC2034 # supervise.sh reads `terminated`
stop_requested='' terminated='' impatient=''
trap 'stop_requested=1' USR1
trap 'stop_requested=1 terminated=1' TERM HUP
trap 'impatient=$stop_requested stop_requested=1 terminated=1' INT # a second Ctrl-C does not wait

is_alive() { kill -0 "$1" 2>/dev/null; }
nap() { sleep 0.25 & wait $! || true; } # unlike a plain sleep, a signal ends it

end_launcher() {
    local deadline=$((SECONDS + 20))
    kill -TERM "$1" 2>/dev/null || true
    kill -CONT "$1" 2>/dev/null || true
    while is_alive "$1" && ((SECONDS < deadline)); do nap; done
    kill -KILL "$1" 2>/dev/null || true
}

# launch CHECK COMMAND...: returns the command's status, or STOPPED if it failed after a request to
# stop. The command is ended as soon as CHECK fails.
launch() {
    local check=$1 launcher status=0 asked_at='' repeat_at=0
    set -m # a process group of its own keeps Ctrl-C from it
    "${@:2}" </dev/null &
    launcher=$!
    set +m
    while is_alive "$launcher"; do
        # Repeated, since a signal is lost while the ranks are still being started.
        if [[ $stop_requested ]] && ((SECONDS >= repeat_at)); then
            kill -USR1 "$launcher" 2>/dev/null || true
            asked_at=${asked_at:-$SECONDS} repeat_at=$((SECONDS + 8))
        fi
        if [[ $asked_at ]] && ((SECONDS > asked_at + 60)); then
            say "the run has not stopped in a minute; ending it"
            end_launcher "$launcher"
        elif [[ $impatient ]] || ! "$check"; then
            end_launcher "$launcher"
        fi
        nap
    done
    wait "$launcher" || status=$?
    if [[ $stop_requested ]] && ((status != 0 && status != BAD_INPUT)); then return "$STOPPED"; fi
    return "$status"
}

# result_checksum OUT: prints nothing if the run has no result.
result_checksum() { cksum 2>/dev/null <"$1/result.json" || true; }

# has_finished OUT STATUS CHECKSUM_BEFORE_THE_LAUNCH: a launch may fail after it wrote a new result,
# as when a hung worker makes MPI abort.
has_finished() { [[ -f $1/result.json && ($2 == 0 || $(result_checksum "$1") != "$3") ]]; }
