#!/usr/bin/env bash
# Checks the format and lints of all code. Usage: tests/lint.sh BUILD, with the test tools on the PATH.
set -euo pipefail
cd "$(dirname "$0")/.."
build=$1

files() {
    find .ci bench docs examples include jobs python src tests -type f \( "$@" \) -print0
}

files -name '*.[ch]' | xargs -0 clang-format --dry-run -Werror
files -name '*.sh' -o -name '*.sbatch' -o -path .ci/run | xargs -0 shellcheck -x -P SCRIPTDIR
ruff check .
ruff format --check .
files -name '*.py' -not -path 'tests/*' | xargs -0 mypy

# Lane code is listed once for each instruction set. One pass over each file is enough.
mkdir -p "$build/lint"
jq 'unique_by(.file)' "$build/compile_commands.json" >"$build/lint/compile_commands.json"
# The wheel's launcher would add a quarter of a second to each file.
program=$(python3 -c 'import sysconfig; print(sysconfig.get_path("platlib"))')/clang_tidy/data/bin/clang-tidy
tidy() {
    xargs -0 -n 1 -P "$(getconf _NPROCESSORS_ONLN)" "$program" --quiet -p "$build/lint" "$@" \
        2> >(grep -v 'warnings\? generated' >&2)
}
files -name '*.c' -not -path 'examples/*' | tidy
# The examples are checked as users compile them. One needs the headers in MuJoCo's package.
mujoco=$(python3 -c 'import importlib.util as u; print(*u.find_spec("mujoco").submodule_search_locations)')
files -name '*.c' -path 'examples/*' | tidy --extra-arg=-UEVO_ENGINE --extra-arg="-isystem$mujoco/include"
