#!/usr/bin/env bash
# How busy 16 ranks stay on a simulator whose episodes sleep 0.2 to 2 s, over STEPS steps.
# Usage: bench/slow_simulator.sh [STEPS]. It takes about a minute, and little CPU.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
program=$(realpath "${EVOCADE_BUILD:-$root/build}/evocade")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

cc -O2 -I"$root/include" "$root/tests/e2e/guests/simulator.c" -o simulator
cat >config.json <<CONFIG
{"game": {"command": ["./simulator", "sleep=2", "steps=${1:-10}"]}, "method": {"name": "neat"},
 "evaluation": {"test_episodes": 1}, "stop": {"generations": 4}}
CONFIG
export OMPI_MCA_plm=isolated OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
mpirun --oversubscribe --bind-to none -np 16 "$program" run config.json --progress none --json >summary.json

# Only the episodes that the generations needed count, each at the mean sleep: no spare copies.
mean=$(awk '{ sum += $2 } END { print sum / NR }' sleeps.log)
jq -r --argjson mean "$mean" '(.evaluations + (.generations - 1) * 2 * 10) as $episodes
    | "\($episodes * $mean / (.ranks * .seconds.total) * 1000 | round / 10)% busy"' summary.json
