"""Live populations, as a game programmer builds against them."""

import subprocess

from harness import BUILD, ROOT

INCLUDES = [f"-I{path}" for path in (ROOT / "include", ROOT / "src", BUILD / "generated")]


def test_both_kinds_in_the_example_get_fitter_each_on_its_own_cycle(tmp_path):
    library = [f"-L{BUILD}", f"-Wl,-rpath,{BUILD}", "-levocade", "-lm"]
    source = ROOT / "examples/live/arena.c"
    subprocess.run(["cc", "-O2", INCLUDES[0], source, *library, "-o", tmp_path / "a"], check=True)
    text = subprocess.check_output([tmp_path / "a"], text=True)
    assert text == subprocess.check_output([tmp_path / "a"], text=True)
    first, *_, last = ([float(cell) for cell in row.split()] for row in text.splitlines()[1:])
    assert last[1] > 1.25 * first[1] and last[3] > 1.25 * first[3]
    assert (last[2], last[4]) == (last[0] / 500, last[0] / 800)


def test_removals_during_threaded_breeding_are_clean_under_threadsanitizer(tmp_path):
    sources = [ROOT / "tests/live/threads.c", *(ROOT / "src/api/live").glob("*.c")]
    sources += [ROOT / f"src/common/search/{name}.c" for name in ("bitstring", "selection")]
    hdf5 = subprocess.check_output(["pkg-config", "--libs", "hdf5"], text=True).split()
    flags = ["-O1", "-g", "-fsanitize=thread", "-D_GNU_SOURCE", "-o", tmp_path / "a"]
    libraries = [BUILD / "libevocade_engine.a", *hdf5, "-lcjson", "-lm"]
    subprocess.run(["gcc", *flags, *INCLUDES, *sources, *libraries], check=True)
    # ThreadSanitizer cannot place its shadow memory under every randomised layout.
    done = subprocess.run(
        ["setarch", "-R", tmp_path / "a"], capture_output=True, text=True, timeout=200
    )
    assert (done.returncode, done.stderr) == (0, "")
