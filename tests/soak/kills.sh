#!/bin/sh
# Kills rank 0, a worker or the launcher at random moments, and checks that every run resumes to
# the answer of one that was never killed. Needs a built build/evocade, and pytest.
#
#   tests/soak/kills.sh [KILLS [SEED]]
set -eu
cd "$(dirname "$0")/../.."
EVOCADE_KILLS=${1:-200} EVOCADE_KILL_SEED=${2:-1} exec pytest -s -q tests/e2e/test_kills.py
