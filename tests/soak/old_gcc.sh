#!/usr/bin/env bash
# Builds with conda-forge's GCC 9 and its current HDF5, and checks that each instruction set gives
# the hashes of build/evocade. Needs micromamba, and no root.
#
#   tests/soak/old_gcc.sh [FOLDER FOR THE ENVIRONMENTS AND THE BUILD]
set -euo pipefail
cd "$(dirname "$0")/../.."
work=$(realpath -m "${1:-build-old-gcc}")
usual=build/evocade old=$work/build/evocade
runs=$(mktemp -d)
trap 'rm -rf "$runs"' EXIT

[[ -d $work/gcc ]] || micromamba create -q -y -p "$work/gcc" -c conda-forge gcc_impl_linux-64=9
[[ -d $work/hdf5 ]] || micromamba create -q -y -p "$work/hdf5" -c conda-forge 'hdf5=*=nompi*'
# conda's compiler has a C library of its own, which is too old for this system's MPI and cJSON.
libraries=/usr/lib/x86_64-linux-gnu
CC=$work/gcc/bin/x86_64-conda-linux-gnu-gcc \
    CFLAGS="--sysroot=/ -isystem /usr/include/x86_64-linux-gnu -B/usr/bin -B$libraries -L$libraries" \
    cmake -S . -B "$work/build" -DHDF5_ROOT="$work/hdf5" -DEVOCADE_WERROR=ON \
    -DCMAKE_DISABLE_FIND_PACKAGE_Curses=ON >/dev/null
cmake --build "$work/build" --target evocade --parallel "$(nproc)" >/dev/null
ldd "$old" | grep -o "$work/hdf5/lib/libhdf5[.a-z0-9]*"

hash_of() {
    "$@" --json 2>"$runs/log" | grep -oP '"state_hash": *"\K\w+' || { cat "$runs/log" >&2 && false; }
}

for config in configs/*.json; do
    [[ $config != *-planner.json ]] || continue # it needs no training; distilling covers it
    out=$runs/${config##*/}
    brief=(--set evaluation.test_episodes=8 --set stop.generations=3)
    expected=$(hash_of $usual run "$config" --out "$out" "${brief[@]}")
    for isa in avx512 avx2 scalar; do
        $usual list --isa $isa &>/dev/null || continue
        # The first generation comes from the usual build, so a checkpoint crosses HDF5 versions too.
        $usual run "$config" --out "$out-$isa" "${brief[@]}" --set stop.generations=1 &>/dev/null
        hash=$(hash_of "$old" resume "$out-$isa" --isa $isa "${brief[@]}")
        [[ $hash == "$expected" ]] || { echo "$config gave $hash with $isa, not $expected" && exit 1; }
        echo "$config gives $expected with $isa"
    done
done
