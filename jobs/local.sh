#!/usr/bin/env bash
# Installs what is missing, builds Evocade, and trains on this machine's cores.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

if [[ ${1-} == --help || ${1-} == -h ]]; then
    cat <<'USAGE'
usage: jobs/local.sh [CONFIG] [OPTIONS OF evocade run]

Installs missing packages, builds, and trains CONFIG (default configs/asteroids-neat.json).
CONFIG may be a Python script that calls evocade.run, once pip has installed Evocade.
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
    install_packages "${BUILD_PACKAGES[@]}"
    echo "Building in $1" >&2
    quietly cmake -S "$root" -B "$1"
    quietly cmake --build "$1" --target evocade --parallel "$(getconf _NPROCESSORS_ONLN)"
}

if [[ -x $root/jobs/evocade ]]; then # an installed script has a link to its program
    program=$(realpath "$root/jobs/evocade")
elif [[ $1 == *.py ]]; then # only the program that pip installs takes a script
    program=$(command -v evocade) || { echo "A Python script needs: pip install $root" >&2 && exit 2; }
else
    build "${EVOCADE_BUILD:-$root/build}"
    program=${EVOCADE_BUILD:-$root/build}/evocade
fi
program=${program/#"$PWD"\//./} # it suggests commands by this name

# One machine needs no ssh and no search for fast networks, and a container's user is often root.
export OMPI_MCA_plm=isolated OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
launcher=(mpirun --quiet --bind-to none)
if [[ ${EVOCADE_RANKS-} ]]; then launcher+=(--oversubscribe -np "$EVOCADE_RANKS"); fi

# A run that was given no folder makes one, and points runs/latest at it.
out='' previous='' latest_before=$(readlink runs/latest || true)
for word; do
    if [[ $previous == --out ]]; then out=$word; elif [[ $word == --out=* ]]; then out=${word#--out=}; fi
    previous=$word
done

# shellcheck source=jobs/launch.sh
source "$root/jobs/launch.sh"
status=0
launch true "${launcher[@]}" "$program" run "$@" || status=$?

if [[ ! $out && $(readlink runs/latest || true) != "$latest_before" ]]; then
    out=runs/$(readlink runs/latest)
    set -- "$@" --out "$out"
fi
if ((status == 0)); then
    if [[ $out ]]; then "$program" report "$out" >&2; fi # a script may have named its own folder
elif ((status > STOPPED)); then
    say "the launch ended with status $status"
fi
if ((status >= STOPPED)) && [[ -d $out ]]; then
    [[ " $* " == *" --resume "* ]] || set -- "$@" --resume
    echo "Go on, on all cores, with: $(quoted "$0" "$@")" >&2
fi
exit $status
