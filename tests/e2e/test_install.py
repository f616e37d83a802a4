"""The installed product, used from outside the checkout."""

import json
import os
import subprocess

import pytest
from harness import BUILD, ENVIRONMENT, ROOT, Evocade, path_with, sets

BRIEF = sets({"stop.generations": 3, "evaluation.test_episodes": 50})


def shell(*command, **options):
    done = subprocess.run(
        [str(word) for word in command], capture_output=True, text=True, check=False, **options
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    """An installed tree, which was then moved."""
    folder = tmp_path_factory.mktemp("installed")
    shell("cmake", "--install", BUILD, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved")


def assert_trains_asteroids(prefix, folder):
    config = prefix / "share/evocade/configs/asteroids-neat.json"
    summary = Evocade(folder, prefix / "bin/evocade").json("run", config, *BRIEF)
    assert summary["test_score"] > summary["baselines"]["idle"]["mean"]


def test_the_installed_program_trains_asteroids(prefix, tmp_path):
    assert_trains_asteroids(prefix, tmp_path)


def test_the_installed_job_script_trains_without_the_sources(prefix, tmp_path):
    script = prefix / "share/evocade/jobs/local.sh"
    path = path_with(tmp_path, mpirun="echo the mpirun of another MPI; exit 1")
    variables = ENVIRONMENT | {"EVOCADE_RANKS": "2", "PATH": path}
    shell(script, "--out", "run", *BRIEF, cwd=tmp_path, env=variables)
    assert json.loads((tmp_path / "run/result.json").read_text())["ranks"] == 2


def test_the_deb_names_its_dependencies_and_trains_asteroids(tmp_path):
    shell("cpack", "--config", BUILD / "CPackConfig.cmake", cwd=tmp_path)
    (package,) = tmp_path.glob("evocade_*.deb")
    depends = shell("dpkg-deb", "--field", package, "Depends").stdout
    assert all(name in depends for name in ("libhdf5", "libopenmpi", "libcjson", "openmpi-bin"))
    shell("dpkg-deb", "--extract", package, tmp_path / "root")
    assert_trains_asteroids(tmp_path / "root/usr", tmp_path)
    assert (tmp_path / "root/usr/share/evocade/jobs/evocade").samefile(
        tmp_path / "root/usr/bin/evocade"
    )


def test_a_separate_project_finds_the_library_and_builds_the_examples(prefix, tmp_path):
    examples = prefix / "share/evocade/examples"
    shell("cmake", "-S", examples, "-B", tmp_path, f"-DCMAKE_PREFIX_PATH={prefix}")
    shell("cmake", "--build", tmp_path)
    evocade = Evocade(tmp_path, prefix / "bin/evocade")
    for name in ("lander", "cartpole"):
        assert evocade.json("check", examples / name / f"{name}.json")["trial"]["repeatable"]
    champion, planner, valley = Evocade(tmp_path, tmp_path / "tour")(ranks=2).stdout.splitlines()
    assert champion == "the champion of 2 rank(s): 500"
    assert float(planner.split()[-1]) > 0  # the idle player gets -917
    assert valley == "Rosenbrock's minimum: 1.000 1.000"


def test_pkg_config_builds_a_cpp_program(prefix, tmp_path):
    (found,) = prefix.glob("**/evocade.pc")
    variables = os.environ | {"PKG_CONFIG_PATH": str(found.parent)}
    flags = shell("pkg-config", "--cflags", "--libs", "evocade", env=variables).stdout.split()
    (tmp_path / "main.cpp").write_text(
        "#include <evocade/evocade.h>\n#include <cstdio>\nint main() { std::puts(evo_version()); }"
    )
    strict = ["-std=c++11", "-Wall", "-Wextra", "-pedantic", "-Werror"]
    shell("c++", *strict, "main.cpp", *flags, f"-Wl,-rpath,{found.parents[1]}", cwd=tmp_path)
    version = shell("pkg-config", "--modversion", "evocade", env=variables).stdout
    assert shell(tmp_path / "a.out").stdout == version


def test_the_man_page_has_every_command_and_formats_cleanly(prefix):
    page = shell("groff", "-man", "-ww", "-Tascii", "-P-cbou", prefix / "share/man/man1/evocade.1")
    assert not page.stderr
    for command in (ROOT / "src/cli/commands").glob("*.c"):
        assert f"evocade {command.stem}" in page.stdout
    assert "--time-limit T" in page.stdout
