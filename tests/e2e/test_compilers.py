"""CMake refuses a compiler that cannot build the lane code."""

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
