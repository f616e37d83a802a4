"""What the lane code needs of a compiler."""

import platform
import re
import subprocess

import pytest
from harness import ROOT


@pytest.mark.parametrize(
    "compiler, macro, oldest", [("gcc", "__GNUC__", 9), ("clang", "__clang_major__", 8)]
)
def test_an_old_compiler_is_refused_with_the_cure(tmp_path, compiler, macro, oldest):
    older = f"-DCMAKE_C_FLAGS=-U{macro} -D{macro}={oldest - 1}"
    command = ["cmake", "-S", ROOT, "-B", tmp_path, f"-DCMAKE_C_COMPILER={compiler}", older]
    done = subprocess.run(command, capture_output=True, text=True)
    words = " ".join(done.stderr.split())
    assert done.returncode == 1
    assert f"needs {oldest} or later" in words and "CC set to that compiler" in words


@pytest.mark.skipif(platform.machine() != "x86_64", reason="the options are for x86-64")
@pytest.mark.parametrize("game", ["xor", "cartpole", "double_pole"])
def test_gcc_vectorises_the_step_of_each_game_in_plain_c(game):
    """One `||` for a `|` would silently cost most of the speed."""
    rules = ROOT / "src/worker/games/plain_rules.h"
    lines = rules.read_text().splitlines()
    loop = next(n for n, line in enumerate(lines) if "over[lane] = " in line) - 1
    options = "-O3 -mavx2 -mfma -ffp-contract=off -fno-math-errno -fopt-info-vec -c -o /dev/null"
    command = ["gcc", *options.split(), f"-I{ROOT}/include", rules.with_name(f"{game}.c")]
    remarks = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert re.search(rf"plain_rules.h:{loop}:\d+: optimized: loop vectorized using 32", remarks)
