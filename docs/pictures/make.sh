#!/usr/bin/env bash
# Trains an agent for each arcade game, and makes the README's pictures from them. Needs Chromium.
# Usage: docs/pictures/make.sh PROGRAM
set -euo pipefail
program=$(realpath "$1")
cd "$(dirname "$0")"
runs=$(mktemp -d)
trap 'rm -r "$runs"' EXIT

# animate CONFIG FIRST_STEP STEPS [RUN_OPTION...]
animate() {
    local game=${1%%-*}
    "$program" run "../../configs/$1.json" --out "$runs/$game" "${@:4}"
    "$program" watch "$runs/$game" --svg "$game.svg" --from "$2" --steps "$3"
}

animate asteroids-neat 300 600
animate dino-ga-hard 3000 480
animate galaga-distill 600 600
animate snake-dqn-full 1200 200

"$program" report "$runs/asteroids"
chromium --headless --no-sandbox --disable-background-networking --hide-scrollbars \
    --virtual-time-budget=3000 --window-size=1200,1370 --force-device-scale-factor=0.8 \
    --screenshot=report.png "file://$runs/asteroids/report.html"
