#!/usr/bin/env bash
# How much faster several ranks train than one, on this machine, which should be otherwise idle.
#
#   bench/local_ranks.sh [RANKS [CONFIG [OPTIONS OF evocade run]]]
set -euo pipefail
root=$(dirname "$0")/..
ranks=${1:-2} config=${2:-$root/configs/asteroids-neat.json}
runs=$(mktemp -d)
trap 'rm -rf "$runs"' EXIT
export OMPI_MCA_plm=isolated OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1

loop_seconds() {
    mpirun --bind-to none -np "$1" "${EVOCADE_BUILD:-$root/build}/evocade" run "$config" \
        --out "$runs/$1" --progress none --json "${@:2}" | grep -oE '"total": *[0-9.e-]+' | cut -d: -f2
}

one=$(loop_seconds 1 "${@:3}")
several=$(loop_seconds "$ranks" "${@:3}")
awk -v one="$one" -v several="$several" -v ranks="$ranks" \
    'BEGIN { printf "1 rank %.3f s, %d ranks %.3f s: %.2f x\n", one, ranks, several, one / several }'
