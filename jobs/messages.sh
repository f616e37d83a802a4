# shellcheck shell=bash
# Exit statuses and messages, for all job scripts.

# shellcheck disable=SC2034 # used by the scripts that source this
readonly STOPPED=75 BAD_INPUT=2

# A write to a closed stream would end the script, or land in the next file that a program opens.
# bash may have opened the script itself in its place.
[[ -e /dev/fd/1 && ! /dev/fd/1 -ef $0 ]] || exec >/dev/null
[[ -e /dev/fd/2 && ! /dev/fd/2 -ef $0 ]] || exec 2>/dev/null

say() { printf 'evocade: %s\n' "$*" >&2; }
die() {
    say "${@:2}"
    exit "$1"
}

# The words as a shell would need them typed.
quoted() {
    local words
    words=$(printf '%q ' "$@")
    printf '%s' "${words% }"
}
