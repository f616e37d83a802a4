"""What a release stored opens whole, and goes on. Each release's files are in tests/released."""

import ctypes
import json
import platform
import shutil
import subprocess
import sys

import gymnasium
import h5py
import numpy as np
import pytest
from harness import BUILD, ROOT, Evocade, history, sets
from package import VARIABLES, import_evocade
from user_code import bandit, build

RELEASED = ROOT / "tests/released"


@pytest.mark.parametrize("file", sorted(RELEASED.glob("*/*.h5")), ids=lambda file: file.stem)
def test_a_released_checkpoint_is_scored_and_resumed(evocade, file):
    recorded = json.loads((file.parent / "summaries.json").read_text())[file.stem]
    assert evocade.json("inspect", file)["state_hash"] == recorded["state_hash"]
    exported, saved = (evocade.json("eval", path) for path in (file.with_suffix(".json"), file))
    if "test_objectives" in recorded:  # Galaga, whose recorded score was the reward
        assert exported["objectives"] == recorded["test_objectives"]
        assert "the reward" in exported["game_changed"] == saved["game_changed"]
    else:
        assert exported["mean"] == saved["mean"] == recorded["test_score"]
    longer = f"stop.generations={recorded['generations'] + 1}"
    assert (
        evocade.json("resume", file, "--set", longer)["steps"]
        == recorded["steps_one_generation_on"]
    )


def test_a_setting_that_is_newer_than_a_run_is_no_change(evocade):
    resumed = evocade("resume", RELEASED / "0.1.0/es.h5", "--set", "stop.generations=9")
    changes = [line for line in resumed.stderr.splitlines() if "changed" in line]
    assert len(changes) == 1 and "stop.generations" in changes[0]


STORED = RELEASED / "0.2.0"
SUMMARIES = json.loads((STORED / "runs/summaries.json").read_text())
LONGER = {"stop.generations": 7}


def take_out(evocade, name):
    """A copy of a stored run, and the settings that say where its game is now."""
    shutil.copytree(STORED / "runs" / name, evocade.folder / "run")
    if name == "plugin" and platform.machine() != "x86_64":
        pytest.skip("the stored plugin is for x86-64")
    return {
        "plugin": {"game.plugin": str(STORED / "games/lander-x86_64.so")},
        "command": {"game.folder": str(STORED / "games")},
    }.get(name, {})


def assert_went_on_as_in_the_release(evocade, name, resumed):
    recorded = SUMMARIES[name]["after 7"]
    # A command is a path, so it has left the hash. Galaga's validation is by its new score.
    for key in recorded.keys() - {
        "command": {"state_hash"},
        "galaga": {"state_hash", "test_score"},
    }.get(name, set()):
        assert resumed[key] == recorded[key], key
    old, new = history(STORED / "runs" / name), history(evocade.folder / "run")
    assert [row | {"total_steps": "", "validation_failures": ""} for row in old] == new[:4]
    assert (
        len(new) == 7 and int(new[-1]["total_steps"]) == resumed["total_steps"] > resumed["steps"]
    )
    assert resumed["repeatable"] and not (evocade.folder / "run/set-aside").exists()


@pytest.mark.parametrize("name", ["asteroids", "galaga", "plugin", "command"])
def test_a_released_run_folder_opens_and_goes_on(evocade, name):
    moved, recorded = sets(take_out(evocade, name)), SUMMARIES[name]["after 4"]
    assert evocade.json("inspect", "run")["state_hash"] == recorded["state_hash"]
    scored = evocade.json("eval", "run", *moved)
    assert (
        ("game_changed" in scored)
        == (scored["mean"] != recorded["test_score"])
        == (name == "galaga")
    )
    assert evocade.json("report", "run")["runs"] == 1
    assert_went_on_as_in_the_release(
        evocade, name, evocade.json("resume", "run", *moved, *sets(LONGER))
    )


def test_a_released_galaga_run_trains_by_the_reward_however_often_it_goes_on(evocade):
    take_out(evocade, "galaga")
    config = shutil.copy(evocade.folder / "run/config.json", evocade.folder)
    for generations in (5, 6, 7):
        resumed = evocade.json(
            "run", config, "--out=run", "--resume", f"--set=stop.generations={generations}"
        )
    assert_went_on_as_in_the_release(evocade, "galaga", resumed)
    last = history(evocade.folder / "run")[-1]
    assert float(last["best"]) < 0 < float(last["validation"])


def test_a_released_gymnasium_run_goes_on_with_its_own_scaling(evocade):
    package, run = import_evocade(), evocade.folder / "run"
    take_out(evocade, "gymnasium")
    assert package.load(run)([0.1, 0.01]).shape == (1,)

    def with_other_bounds():
        env = gymnasium.make("MountainCarContinuous-v0")
        env.observation_space = gymnasium.spaces.Box(-50, 50, (2,))
        return env

    resumed = package.resume(run, with_other_bounds, settings=LONGER, progress=False)
    assert_went_on_as_in_the_release(evocade, "gymnasium", resumed)


def old_script(name, generations, **method):
    """The configuration and the id with which make.py trained it."""
    saved = json.loads((STORED / "runs" / name / "config.json").read_text())
    config = {
        "game": {"max_steps": 40},
        "method": {key: saved["method"][key] for key in ("name", "population", "hidden")} | method,
        "evaluation": {"episodes": 2, "validation_episodes": 4, "test_episodes": 6},
        "stop": {"generations": generations},
        "checkpoint": {"keep": 1},
    }
    return config, saved["game"]["title"]


# The one has scaled inputs, and the other a mask that 0.2.0 passed over.
@pytest.mark.parametrize("name", ["gymnasium", "taxi"])
def test_a_released_gymnasium_run_goes_on_by_its_script_or_from_one_checkpoint(evocade, name):
    package, run = import_evocade(), evocade.folder / "run"
    take_out(evocade, name)
    config, env = old_script(name, 7)
    lone = shutil.copy(run / "checkpoints/gen-000004.h5", evocade.folder)
    alone = package.resume(lone, env, out=evocade.folder / "lone", settings=LONGER, progress=False)
    assert alone["state_hash"] == SUMMARIES[name]["after 7"]["state_hash"]

    code = f"import evocade; evocade.run({config}, '{env}', out='run', resume=True)"
    python = Evocade(evocade.folder, sys.executable)
    python("-c", code, ranks=2, env=VARIABLES)
    resumed = json.loads((run / "result.json").read_text())
    assert_went_on_as_in_the_release(evocade, name, resumed)
    main = "import evocade_program; evocade_program.main()"
    for agent in "run", "run/checkpoints/gen-000007.h5":
        judged = python.json("-c", main, "eval", agent, env=VARIABLES)
        assert judged["mean"] == resumed["test_score"] and "game_changed" not in judged


@pytest.mark.parametrize("name", ["gymnasium", "taxi"])
def test_a_new_run_starts_from_a_released_agent_with_its_inputs(tmp_path, name):
    package, old = import_evocade(), STORED / "runs" / name
    config, env = old_script(name, 1, start_from=str(old), mutation_rate=0)
    config["game"]["gymnasium"] = env
    recorded, raw = SUMMARIES[name]["after 4"]["test_score"], {"evaluation.normalise": False}
    assert package.run(config, out=tmp_path / "raw", settings=raw)["test_score"] == recorded
    summary = package.run(config, out=tmp_path / "run", progress=False)
    assert summary["test_score"] == pytest.approx(recorded, rel=1e-5)
    before, after = (package.load(run).description["inputs"] for run in (old, tmp_path / "run"))
    assert before == after


def test_a_game_that_cannot_scale_an_agents_inputs_refuses_to_start_from_it(evocade):
    agent = json.loads((STORED / "runs/gymnasium/champion.json").read_text())
    evocade.config(agent | {"inputs": agent["inputs"][1:]}, "agent.json")
    config = bandit(evocade, "action", method={"name": "ga", "start_from": "agent.json"})
    assert "(observation[1] - 0.0) * 14.285714" in evocade("run", config, status=2).stderr


def test_a_released_population_breeds_on_as_it_did(tmp_path):
    program = build(
        RELEASED / "population.c",
        tmp_path / "population",
        f"-L{BUILD}",
        f"-Wl,-rpath,{BUILD}",
        "-levocade",
    )
    bred = subprocess.check_output([program, "load", STORED / "population/wolves.h5"], text=True)
    assert bred == (STORED / "population/four_cycles_on.txt").read_text()


class Evolver:
    """Through the C API, which every release has. Its name is as METHOD-points."""

    def __init__(self, name, **settings):
        self.lib = lib = import_evocade()._library
        method, kind = name.split("-")
        objectives = 2 if method == "nsga2" else 0
        layout = lib.Layout(inputs=3, actions=2, objectives=objectives)
        goal = lib.Goal(1, 0 if kind == "networks" else 4, layout=layout)
        low, high = np.array([[-5, 0, 0, 2], [5, 0.01, 300, 2]])
        if kind == "box":
            goal.low, goal.high = low.ctypes.data, high.ctypes.data
        self.values, self.handle = max(objectives, 1), ctypes.c_void_p()
        section = json.dumps({"name": method, "population": 8} | settings).encode()
        lib.check(
            lib.library.evo_evolver_open(section, ctypes.byref(goal), ctypes.byref(self.handle))
        )

    def call(self, function, argument):
        self.lib.check(getattr(self.lib.library, f"evo_evolver_{function}")(self.handle, argument))

    def evolve(self, generations):
        for _ in range(generations):
            count = ctypes.c_size_t()
            self.call("ask", ctypes.byref(count))
            self.call("tell", (np.arange(count.value * self.values) * 7 % 11.0).tobytes())

    def state(self, path):
        self.call("save", bytes(path))
        with h5py.File(path) as saved:
            names = []
            saved["method"].visit(names.append)
            found = {name: saved["method"][name] for name in names}
            return {
                name: x[()].tobytes() for name, x in found.items() if isinstance(x, h5py.Dataset)
            }


@pytest.mark.parametrize(
    "file",
    sorted(RELEASED.glob("*/evolvers/*.h5")),
    ids=lambda file: f"{file.parts[-3]}-{file.stem}",
)
def test_a_released_evolver_goes_on_as_if_never_saved(file, tmp_path):
    as_then = {"stagnation_restarts": False} if file.stem.startswith("cmaes") else {}
    as_then |= {"relative": False} if file.stem.endswith("box") else {}
    first, loaded, straight = Evolver(file.stem), Evolver(file.stem), Evolver(file.stem, **as_then)
    first.call("load", bytes(file))
    first.evolve(1)
    first.call("save", bytes(tmp_path / "again.h5"))
    loaded.call("load", bytes(tmp_path / "again.h5"))
    loaded.evolve(1)
    straight.evolve(4)
    assert loaded.state(tmp_path / "loaded.h5") == straight.state(tmp_path / "straight.h5") != {}
