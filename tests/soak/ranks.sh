#!/bin/sh
# Stops a worker, stops rank 0, and kills ranks on two hosts, each many times, and checks that the
# run still comes to the same answer. Needs a built build/evocade, pytest, and root for the hosts.
#
#   tests/soak/ranks.sh [ROUNDS]
set -eu
cd "$(dirname "$0")/../.."
EVOCADE_SOAK_ROUNDS=${1:-200} exec pytest -q tests/e2e/test_cluster.py -k 'stopped or two_hosts'
