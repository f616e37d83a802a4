#!/usr/bin/env bash
# Fuzzes the parsers under ASan and UBSan, one after another. Needs Clang and its libFuzzer
# (Debian: clang, libclang-rt-dev). Corpora and failing inputs stay in build-fuzz/tests/fuzz/.
#
#   tests/fuzz/run.sh [CPU_SECONDS_EACH [settings|wire|champion]...]
set -eu
root=$(cd "$(dirname "$0")/../.." && pwd)
seconds=${1:-600}
[ $# -gt 0 ] && shift
[ $# -gt 0 ] || set -- settings wire champion

cmake -S "$root" -B "$root/build-fuzz" -DCMAKE_C_COMPILER=clang -DCMAKE_BUILD_TYPE=Debug \
    -DCMAKE_C_FLAGS_DEBUG="-O1 -g1" -DEVOCADE_SANITIZE=address,undefined,fuzzer-no-link >/dev/null
cmake --build "$root/build-fuzz" --target fuzzers >/dev/null
cd "$root/build-fuzz/tests/fuzz"
./make_seeds
for target; do
    # A limit on CPU time, unlike libFuzzer's own, means the same on a busy machine.
    (
        ulimit -S -c 0 -t "$seconds"
        exec "./fuzz_$target" -max_len=8192 -timeout=120 -artifact_prefix="$target-" "$target"
    ) || [ "$(kill -l $?)" = XCPU ] || exit 1
    echo "$target survived $seconds CPU seconds"
done
