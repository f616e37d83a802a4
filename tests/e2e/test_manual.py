"""Each page's examples run as they are written, in their order, in a stand-in for a checkout.

Training is cut short, unless EVOCADE_WHOLE_EXAMPLES is set. A command that is not run here
is listed with the reason.
"""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from harness import BUILD, ENVIRONMENT, PROGRAM, ROOT
from manual import PAGES, bare, examples, lines
from package import VARIABLES
from surroundings import SURROUNDINGS

BUILDS = "tests/run.sh builds the same targets"
ELSEWHERE = {
    "tests/run.sh": "it runs this test",
    "tests/lint.sh": "tests/run.sh",
    "cmake -S . -B build && cmake --build build --target evocade": BUILDS,
    "cmake -S . -B build && cmake --build build --parallel 4": BUILDS,
    "cmake --build build --target evocade": BUILDS,
    "build/tests/unit_tests --filter 'games/*'": "tests/run.sh",
    "pytest tests/e2e/test_disk.py": "tests/run.sh",
    "pytest -rP tests/e2e/test_python_games.py -k same_actions": "tests/run.sh",
    "cpack --config build/CPackConfig.cmake": "test_install.py",
    "pkg-config --cflags evocade": "test_install.py",
    "sbatch --ntasks=128 jobs/train.sbatch CONFIG OUT": "test_slurm.py",
    "srun --mpi=list": "test_slurm.py",
}
DOWNLOADS, MINUTES = "it downloads and installs", "it takes minutes"
NOT_FOR_CI = {
    "sudo apt install build-essential python3-venv"
    " openmpi-bin libopenmpi-dev libhdf5-dev libcjson-dev libncurses-dev": DOWNLOADS,
    "python3 -m venv ~/evocade-env && source ~/evocade-env/bin/activate": DOWNLOADS,
    "pip install '.[onnx,render]'": DOWNLOADS,
    "cmake -S . -B build -DEVOCADE_FETCH_CJSON=ON": DOWNLOADS,
    "micromamba create -p ~/evocade-libs -c conda-forge 'openmpi>=5' 'hdf5=*=nompi*'": DOWNLOADS,
    "OMPI_CC=cc cmake -S . -B build -DCMAKE_PREFIX_PATH=$HOME/evocade-libs"
    " -DMPI_C_COMPILER=$HOME/evocade-libs/bin/mpicc": DOWNLOADS,
    "tests/soak/old_gcc.sh": DOWNLOADS,
    "tests/soak/kills.sh": MINUTES,
    "python3 tests/soak/damage.py build/evocade FILE": MINUTES,
    "tests/fuzz/run.sh": MINUTES,
    "python3 examples/mujoco/speed.py": "it is a benchmark",
}
LISTED = ELSEWHERE | NOT_FOR_CI
BENCHMARK = re.compile(r"\bbench[/_]")  # a block that has one is all about it; no test is timed

# What a reader would put for the capitals of a command within a sentence.
PLACEHOLDERS = {
    r" \[[A-Z]+\]": "",
    r"^evocade \w+( --json)?$": r"\g<0> --help",  # it is only named
    "configs/NAME": "configs/dino-ga",
    "GAME": "dino",
    "--isa NAME": "--isa scalar --set stop.steps=1",
    "NAME": "neat",
    "-np N": "-np 2",
    "CONFIG": "configs/asteroids-neat.json",
    "SCRIPT": "examples/python/pendulum.py",
    r"^(.*)VARIANTS": r"echo default >variants.txt && \1variants.txt",
    "DIR|RUN": "runs/latest",
    "OUT": "runs",
    "FILE": '"$(ls runs/latest/checkpoints/*.h5 | tail -n 1)"',
    "NEW": "lander.so",
}
# Enough for a pilot that lasts some hundred steps, and for a front. Others get two.
GENERATIONS = {"asteroids-neat.json": 30, "galaga-nsga2.json": 10}

# No example may reach beyond its folder.
REFUSAL = 'echo "$0 is not for a test; list the command in NOT_FOR_CI" >&2; exit 1'
STAND_INS = dict.fromkeys(["sbatch", "scontrol"], "exit 0")
STAND_INS |= dict.fromkeys(["sudo", "pip", "micromamba", "srun"], REFUSAL)


def cut_short(file):
    stop = f'"stop": {{"generations": {GENERATIONS.get(file.name, 2)}}}'
    file.write_text(re.sub(r'"stop":\s*\{[^}]*\}', stop, file.read_text()))


class Reader:
    """Someone who tries the examples of one page."""

    def __init__(self, folder):
        self.folder, self.imports = folder, ""
        path = [folder / "build", Path(sys.executable).parent, os.environ["PATH"]]
        self.environment = {k: v for k, v in ENVIRONMENT.items() if not k.startswith("SLURM")}
        self.environment |= VARIABLES | {
            "PATH": os.pathsep.join(map(str, path)),
            "HOME": str(folder / "home"),
            "REAL_EVOCADE": str(PROGRAM),
            "EVOCADE_RANKS": "2",
            "OMPI_MCA_rmaps_base_oversubscribe": "1",
            "OMPI_MCA_hwloc_base_binding_policy": "none",
            "PRTE_MCA_rmaps_default_mapping_policy": ":oversubscribe",
            "PRTE_MCA_hwloc_default_binding_policy": "none",
        }

    def type(self, script):
        script = script.replace(" && ", "\n")  # or bash would pass over a failure on the left
        done = subprocess.run(
            ["bash", "-exo", "pipefail", "-c", script],
            cwd=self.folder,
            env=self.environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=3600,
        )
        assert done.returncode == 0, done.stderr

    def save(self, name, text):
        (self.folder / name).parent.mkdir(exist_ok=True)
        (self.folder / name).write_text(text)

    def try_sh(self, example):
        if not BENCHMARK.search(example.text):
            self.type("\n".join(line for line in lines(example.text) if bare(line) not in LISTED))

    def try_inline(self, example):
        if (command := example.text) in LISTED or BENCHMARK.search(command):
            return
        for capitals, value in PLACEHOLDERS.items():
            command = re.sub(capitals, value, command)
        self.type(command)

    def try_python(self, example):
        """A later sample may rely on the imports of an earlier one."""
        self.save("sample.py", self.imports + example.text)
        self.type("python sample.py")
        self.imports += "".join(re.findall(r"^import .*\n", example.text, re.M))

    def try_json(self, example):
        """A scenario, a configuration, or a part of one."""
        text = example.text if example.text.startswith("{") else f"{{{example.text}}}"
        given = json.loads(text)
        if "ship_x" not in given:
            usual = {"game": {"name": "cartpole"}, "method": {"name": "neat"}}
            text = json.dumps(usual | ({"method": given} if "name" in given else given))
        self.save("sample.json", text)
        self.type(f"evocade {'plan' if 'ship_x' in given else 'check'} sample.json")

    def try_c(self, example):
        assert example.place in SURROUNDINGS, "give this sample its place in surroundings.py"
        includes = re.compile(r"^#include .*\n", re.M)
        opening = "#include <assert.h>\n#include <evocade/evocade.h>\n"
        opening += "".join(includes.findall(example.text))
        sample = includes.sub("", example.text)
        self.save("sample.c", opening + SURROUNDINGS[example.place].replace("SAMPLE", sample))
        self.type(
            f"cc -Werror -Iinclude sample.c -Lbuild -levocade -lm -Wl,-rpath,'{BUILD}' -o sample\n"
            "./sample"
        )

    def try_cmake(self, example):
        opening = "cmake_minimum_required(VERSION 3.18)\nproject(mine C)\n"
        opening += "add_executable(my_program ../examples/live/arena.c)\n"
        closing = "target_link_libraries(my_program PRIVATE m)\n"
        self.save("mine/CMakeLists.txt", opening + example.text + closing)
        self.type("cmake -S mine -B mine -DCMAKE_PREFIX_PATH=$HOME/.local\ncmake --build mine")


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    """As it is after the first run."""
    folder = tmp_path_factory.mktemp("checkout")
    for name in ("configs", "examples", "jobs"):
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("runs"))
    if "EVOCADE_WHOLE_EXAMPLES" not in os.environ:
        for file in [*folder.rglob("*.json"), *folder.rglob("*.py")]:
            cut_short(file)
    quick = ROOT / "tests/e2e/quick_evocade.sh"
    links = {name: ROOT / name for name in ("include", "python")}
    links |= {f"build/{name}": BUILD / name for name in ("libevocade.so", "cmake_install.cmake")}
    links |= {"build/evocade": quick, "jobs/evocade": quick}  # the scripts then build nothing
    (folder / "build").mkdir()
    for name, target in links.items():
        (folder / name).symlink_to(target)
    for name, script in STAND_INS.items():
        (folder / "build" / name).write_text(f"#!/bin/sh\n{script}\n")
        (folder / "build" / name).chmod(0o755)
    Reader(folder).type("evocade run configs/asteroids-neat.json")
    return folder


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_run(page, checkout, tmp_path):
    reader = Reader(shutil.copytree(checkout, tmp_path / "evocade", symlinks=True))
    for example in examples(page):
        print(example.place, example.text, sep="\n")
        getattr(reader, f"try_{example.language}")(example)


def test_all_that_is_listed_is_still_in_the_manual():
    found = [example for page in PAGES for example in examples(page)]
    assert not set(LISTED) - {bare(line) for example in found for line in lines(example.text)}
    assert set(SURROUNDINGS) == {example.place for example in found if example.language == "c"}
