# shellcheck shell=bash
# What a configuration asks of the program.

# needs_python CONFIG: a script or a Gymnasium id is only for the program that pip installs.
needs_python() {
    [[ $1 == *.py ]] || { [[ -f $1 ]] && grep -qE '"gymnasium" *: *"' -- "$1"; }
}
