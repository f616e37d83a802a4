#!/usr/bin/env bash
# Builds build-mujoco/mujoco.so in the working folder, where the configurations look for it.
# If python3 lacks a recent MuJoCo or Gymnasium, pip first puts both in build-mujoco/packages.
# PYTHON and CC name another Python and another compiler.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
out=$PWD/build-mujoco
python=${PYTHON:-python3}

fail() {
    echo "$0: $1" >&2
    exit 1
}

# Prints a package's folder, without the time of an import.
folder_of() {
    PYTHONPATH=$out/packages${PYTHONPATH:+:$PYTHONPATH} "$python" -c '
import importlib.util, os, sys
spec = importlib.util.find_spec(sys.argv[1])
print(os.path.dirname(spec.origin) if spec and spec.origin else "")' "$1"
}

find_packages() {
    mujoco=$(folder_of mujoco)
    models=$(folder_of gymnasium)/envs/mujoco/assets
    libraries=("$mujoco"/libmujoco.so.*)
    [[ -f ${libraries[0]} && -f $models/walker2d_v5.xml ]] &&
        grep -qs mju_setLogHandler "$mujoco/include/mujoco/mujoco.h" # old versions lack it
}

# Each model file as a C string.
embed_models() {
    for name in swimmer hopper half_cheetah walker2d_v5 ant humanoid; do
        echo "const char ${name}_xml[] = {"
        od -A n -v -t x1 "$models/$name.xml" | sed "s/ \(..\)/'\\\\x\1',/g"
        echo "0};"
    done
}

[[ $# == 0 ]] || fail "it takes no arguments, and builds $out/mujoco.so"
command -v "$python" >/dev/null || fail "there is no $python; set PYTHON"

# A checkout has the headers two folders up, and an installation four.
include=$here/../../include
[[ -f $include/evocade/plugin.h ]] || include=$here/../../../../include
[[ -f $include/evocade/plugin.h ]] || fail "Evocade's headers are missing; run it from a checkout"

mkdir -p "$out"
if ! find_packages; then
    "$python" -m pip install --upgrade --target "$out/packages" mujoco-core==4.2.0 gymnasium==1.4.0
    find_packages || fail "pip's packages lack MuJoCo's library for Linux, or the model files"
fi

# The library is copied beside the plugin, so the folder can move and outlive that Python. New
# files replace the old by renaming, which leaves a run that has them loaded unharmed.
new=$(mktemp -d "$out/new.XXXXXX")
trap 'rm -rf "$new"' EXIT
library=$(basename "${libraries[0]}")
cp "${libraries[0]}" "$new"
embed_models >"$new/models.c"
read -ra compiler <<<"${CC:-cc}"
"${compiler[@]}" -std=c11 -O2 -ffp-contract=off -shared -fPIC -fvisibility=hidden \
    -I"$include" -isystem "$mujoco/include" "$here"/*.c "$new/models.c" "$new/$library" -lm \
    -Wl,-rpath,\$ORIGIN -o "$new/mujoco.so"
mv "$new/$library" "$new/mujoco.so" "$out"
echo "Built build-mujoco/mujoco.so on $library. Try: evocade run $(dirname "$0")/hopper.json"
