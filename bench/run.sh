#!/usr/bin/env bash
# Installs the peers, builds, measures, and rewrites the tables of docs/performance.md. Linux only.
#
#   bench/run.sh [--quick] [SECTION...]
#
# The peers take 6 GB under build-bench/. With EVOCADE_BUILD set, that build is the one measured.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
# shellcheck source=../jobs/packages.sh
source "$root/jobs/packages.sh"
install_packages "${BUILD_PACKAGES[@]}" python3-venv time clang

venv=$root/build-bench/venv
[[ -x $venv/bin/pip ]] || python3 -m venv "$venv"
if ! cmp -s "$root/bench/requirements.txt" "$venv/installed.txt"; then
    echo "Installing the peers" >&2
    "$venv/bin/pip" install --quiet --disable-pip-version-check --no-compile -r "$root/bench/requirements.txt"
    cp "$root/bench/requirements.txt" "$venv/installed.txt"
fi

EVOCADE_BUILD=$(realpath -m "${EVOCADE_BUILD:-$root/build-bench/release}")
cmake -S "$root" -B "$EVOCADE_BUILD" --log-level=WARNING >/dev/null
cmake --build "$EVOCADE_BUILD" --target bench --parallel "$(nproc)" >"$EVOCADE_BUILD/bench.log" ||
    { cat "$EVOCADE_BUILD/bench.log" >&2 && exit 1; }

# One core for all, the last of those allowed: `taskset -c N bench/run.sh` chooses it.
core=$(taskset -cp $$ | grep -oE '[0-9]+$')
export EVOCADE_BUILD EVOCADE_LIBRARY=$EVOCADE_BUILD/libevocade.so PYTHONPATH=$root/python
export OMP_NUM_THREADS=1 JAX_PLATFORMS=cpu
exec taskset -c "$core" "$venv/bin/python" "$root/bench/performance.py" "$@"
