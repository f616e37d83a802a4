#!/usr/bin/env bash
# Installs what is missing, builds Evocade, and trains on this machine's cores.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
# shellcheck source=jobs/messages.sh
source "$root/jobs/messages.sh"
# shellcheck source=jobs/configuration.sh
source "$root/jobs/configuration.sh"

if [[ ${1-} == --help || ${1-} == -h ]]; then
    cat <<'USAGE'
usage: jobs/local.sh [CONFIG] [OPTIONS OF evocade run]

Installs missing packages, builds, and trains CONFIG (default configs/asteroids-neat.json).
Once pip has installed Evocade, CONFIG may name a Gymnasium id, or be a Python script.
Ctrl-C stops at a whole checkpoint, and shows the command that goes on.

  EVOCADE_RANKS=N    train on N ranks (default: one for each physical core)
  EVOCADE_BUILD=DIR  build there (default: build)
USAGE
    exit
fi
if [[ ${1--} == -* ]]; then set -- "$root/configs/asteroids-neat.json" "$@"; fi

build() {
    # shellcheck source=jobs/packages.sh
    source "$root/jobs/packages.sh"
    # A build that is already configured may have an MPI that is not on the PATH.
    if grep -qs . "$1/mpirun.txt"; then BUILD_PACKAGES=("${PACKAGES_BUT_MPI[@]}"); fi
    install_packages "${BUILD_PACKAGES[@]}"
    echo "Building in $1" >&2
    # conda's mpicc would call conda's compiler, which it does not install.
    OMPI_CC=${OMPI_CC:-${CC:-cc}} MPICH_CC=${MPICH_CC:-${CC:-cc}} quietly cmake -S "$root" -B "$1"
    quietly cmake --build "$1" --target evocade --parallel "$(getconf _NPROCESSORS_ONLN)"
}

if [[ -x $root/jobs/evocade ]]; then # an installed script has a link to its program
    program=$(realpath "$root/jobs/evocade")
elif needs_python "$1"; then
    program=$(command -v evocade) || die $BAD_INPUT "$1 needs: pip install $(quoted "$root")"
else
    build "${EVOCADE_BUILD:-$root/build}"
    program=${EVOCADE_BUILD:-$root/build}/evocade
fi
program=${program/#"$PWD"\//./} # it suggests commands by this name

# shellcheck source=jobs/local_mpi.sh
source "$root/jobs/local_mpi.sh"
choose_launcher "$program" "$root/jobs"

# A run that was given no folder makes one, and points runs/latest at it.
out='' previous='' latest_before=$(readlink runs/latest || true)
for word; do
    if [[ $previous == --out ]]; then out=$word; elif [[ $word == --out=* ]]; then out=${word#--out=}; fi
    previous=$word
done

# shellcheck source=jobs/launch.sh
source "$root/jobs/launch.sh"
status=0 result_before=$(result_checksum "$out")
launch true "${launcher[@]}" "$program" run "$@" || status=$?

if [[ ! $out && $(readlink runs/latest || true) != "$latest_before" ]]; then
    out=runs/$(readlink runs/latest)
    set -- "$@" --out "$out"
fi
if ((status > STOPPED)); then say "the launch ended with status $status"; fi
# `out` is empty if a Python script named its own folder.
if [[ $out ]] && has_finished "$out" $status "$result_before"; then
    "$program" report "$out" >&2
elif ((status >= STOPPED)) && [[ -d $out ]]; then
    [[ " $* " == *" --resume "* ]] || set -- "$@" --resume
    echo "Go on, on all cores, with: $(quoted "$0" "$@")" >&2
fi
exit $status
