"""The kernels give the same bits on every instruction set, NEON included, and as in the past."""

import json
import platform
import subprocess

import pytest
from harness import BUILD, ROOT, available_isas


def output_of(*command):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


@pytest.fixture(scope="module")
def native():
    return output_of(BUILD / "tests/golden")


def test_the_games_give_the_recorded_hashes(native):
    games = [line for line in native.splitlines() if line.startswith("game ")]
    assert games == (ROOT / "tests/golden/games.txt").read_text().splitlines()


def test_every_instruction_set_agrees(native):
    for isa in available_isas():
        assert output_of(BUILD / "tests/golden", isa) == native, isa


@pytest.mark.skipif(platform.machine() != "x86_64", reason="NEON runs natively here")
def test_neon_agrees_under_emulation(native, tmp_path):
    entries = json.loads((BUILD / "compile_commands.json").read_text())
    wanted = ("/src/common/", "/src/worker/", "/src/master/method", "/tests/golden/")
    unused = ("/user_games/", "/transport/")
    files = {entry["file"] for entry in entries}
    sources = [
        file
        for file in sorted(files)
        if any(part in file for part in wanted) and not any(part in file for part in unused)
    ]
    includes = [ROOT / "include", ROOT / "src", BUILD / "generated"]
    includes.append("/usr/lib/x86_64-linux-gnu/openmpi/include")
    # What stays unresolved (cJSON, MPI and the plain C lanes) is never called.
    output_of(
        *["aarch64-linux-gnu-gcc", "-std=c11", "-O1", "-ffp-contract=off", "-fno-math-errno"],
        *["-D_GNU_SOURCE", "-DEVO_ENGINE", "-DEVO_LANES_NEON"],
        *[*(f"-I{path}" for path in includes), *sources],
        *["-static", "-Wl,--unresolved-symbols=ignore-all", "-lm", "-o", tmp_path / "golden"],
    )
    assert output_of("qemu-aarch64", tmp_path / "golden", "neon") == native
