#!/usr/bin/env bash
# Steps a CPU second of the CartPole plugin with a 4-6-2 network, over a whole training run.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
program=$(realpath "${EVOCADE_BUILD:-$root/build}/evocade")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

cc -O2 -ffp-contract=off -shared -fPIC -I"$root/include" "$root/examples/cartpole/cartpole.c" -o cartpole.so -lm
TIMEFORMAT='%U + %S'
seconds=$({ time "$program" run "$root/examples/cartpole/cartpole.json" --set stop.generations=200 \
    --progress none --json >summary.json; } 2>&1)
jq -r "\"\(.steps / ($seconds) / 1e5 | round / 10) M steps/s\"" summary.json
