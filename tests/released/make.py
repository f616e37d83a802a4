"""Stores what a release writes, for test_released.py to open in every later version.

    EVOCADE_BUILD=RELEASE/build python tests/released/make.py RELEASE tests/released/VERSION

RELEASE is a built checkout of the release. The runs are made in /tmp/games, so their games have
moved by the time that a test opens them.
"""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
RELEASE, OUT = (Path(word).resolve() for word in sys.argv[1:])
WORK = Path("/tmp/games")
sys.path[:0] = [str(RELEASE / "tests/e2e")]

from test_released import Evolver, import_evocade  # noqa: E402

GA = {"name": "ga", "population": 12, "hidden": [2]}
RUNS = {
    "asteroids": ({"name": "asteroids"}, {"name": "neat", "population": 12}, None),
    "galaga": ({"name": "galaga"}, GA, None),
    "plugin": ({"plugin": "lander.so"}, GA, None),
    "command": ({"command": ["python3", "thermostat.py"]}, GA, None),
    "gymnasium": ({"max_steps": 40}, GA, "MountainCarContinuous-v0"),
    "taxi": ({"max_steps": 40}, GA | {"population": 6}, "Taxi-v4"),
}


def store_runs(evocade):
    summaries = {}
    for name, (game, method, env) in RUNS.items():
        config = {
            "game": game,
            "method": method,
            "evaluation": {"episodes": 2, "validation_episodes": 4, "test_episodes": 6},
            "stop": {"generations": 4},
            "checkpoint": {"keep": 1},
        }
        first = evocade.run(config, env, out=name, progress=False)
        shutil.copytree(name, OUT / "runs" / name)
        later = evocade.resume(name, env, settings={"stop.generations": 7}, progress=False)
        keys = ("state_hash", "steps", "test_score")
        summaries[name] = {
            f"after {x['generations']}": {k: x[k] for k in keys} for x in (first, later)
        }
    (OUT / "runs/summaries.json").write_text(json.dumps(summaries, indent=2) + "\n")


def store_evolvers():
    (OUT / "evolvers").mkdir()
    points = ["cmaes-points", "cmaes-box", "es-box", "nsga2-points"]
    for name in [*points, "es-networks", "ga-networks", "neat-networks"]:
        evolver = Evolver(name)
        evolver.evolve(2)
        evolver.call("save", bytes(OUT / f"evolvers/{name}.h5"))


def store_population():
    (OUT / "population").mkdir()
    library = [f"-L{RELEASE}/build", f"-Wl,-rpath,{RELEASE}/build", "-levocade"]
    compile_c(HERE / "population.c", "-o", "population", *library)
    with open(OUT / "population/four_cycles_on.txt", "w") as sums:
        command = ["./population", "save", OUT / "population/wolves.h5"]
        subprocess.run(command, stdout=sums, check=True)


def compile_c(*words):
    flags = ["-O2", "-s", "-ffp-contract=off", f"-I{RELEASE}/include"]
    subprocess.run(["cc", *flags, *words, "-lm"], check=True)


WORK.mkdir()
os.chdir(WORK)
compile_c(RELEASE / "examples/lander/lander.c", "-shared", "-fPIC", "-o", "lander.so")
shutil.copy(RELEASE / "examples/simulator/thermostat.py", ".")
(OUT / "games").mkdir(parents=True)
shutil.copy("lander.so", OUT / "games/lander-x86_64.so")
shutil.copy("thermostat.py", OUT / "games")
store_runs(import_evocade())
store_evolvers()
store_population()
shutil.rmtree(WORK)
