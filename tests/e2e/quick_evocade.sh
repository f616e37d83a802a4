#!/usr/bin/env bash
# Stands for the program in the manual's examples, so that they end soon and need no one at the keys.
set -euo pipefail

if [[ $* == *"--set stop."* && ! ${EVOCADE_WHOLE_EXAMPLES-} ]]; then
    set -- "$@" --set stop.generations=12
elif [[ $1 == eval && ! ${EVOCADE_WHOLE_EXAMPLES-} ]]; then
    set -- "$@" --episodes 4
fi

if [[ "$* " == *".py "* ]] || grep -qs '"gymnasium": "' -- "${2-}" "${2-}/config.json"; then # as the program that pip installs
    exec python -c 'import evocade_program; evocade_program.main()' "$@"
elif [[ $1 == play || ($1 == watch && $* != *--svg*) ]]; then
    TERM=xterm SHELL=$BASH exec script -qec "$(printf '%q ' "$REAL_EVOCADE" "$@")" /dev/null <<<q
fi
exec "$REAL_EVOCADE" "$@"
