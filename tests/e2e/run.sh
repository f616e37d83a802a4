#!/usr/bin/env bash
# Runs the end-to-end tests on the build in EVOCADE_BUILD (default: build), with pytest on the PATH.
# Only those that need root run under sudo, and without sudo they are skipped.
#
#   tests/e2e/run.sh [PYTEST_OPTION...]
set -euo pipefail
cd "$(dirname "$0")/../.."
program=$(command -v pytest) || { echo "This needs: pip install -r tests/requirements.txt" >&2 && exit 1; }
pytest=("$program" tests/e2e --quiet -rs --dist loadfile
    --numprocesses "$(($(getconf _NPROCESSORS_ONLN) + 1))" "$@")

if ((EUID == 0)) || ! sudo true; then exec "${pytest[@]}"; fi

readonly NONE_SELECTED=5 # pytest's status, when options leave one of the parts empty

# Root goes first, while sudo remembers the password, and leaves no file in the checkout.
echo "Under sudo: the tests that make network namespaces, start SLURM or mount a disk"
sudo env EVOCADE_BUILD="${EVOCADE_BUILD:-build}" PYTHONDONTWRITEBYTECODE=1 \
    "${pytest[@]}" -p no:cacheprovider -m needs_root || (($? == NONE_SELECTED && $# > 0))
echo "As $(id -un): the rest"
"${pytest[@]}" -m "not needs_root" || (($? == NONE_SELECTED && $# > 0))
