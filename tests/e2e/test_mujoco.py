"""The plugin of examples/mujoco, with Gymnasium's own environments as the reference."""

import ctypes as c
import json
import os
import subprocess
import sys

import gymnasium
import numpy as np
import pytest
from harness import ROOT, path_with, sets

import evocade as package
from evocade import _library as lib

EXAMPLE = ROOT / "examples/mujoco"
TASKS = {
    "swimmer": "Swimmer-v5",
    "hopper": "Hopper-v5",
    "half-cheetah": "HalfCheetah-v5",
    "walker2d": "Walker2d-v5",
    "ant": "Ant-v5",
    "humanoid": "Humanoid-v5",
}
SHORT = {
    "method.population": 8,
    "stop.generations": 2,
    "evaluation.validation_episodes": 2,
    "evaluation.test_episodes": 2,
    "game.max_steps": 50,
}
pytestmark = pytest.mark.usefixtures("in_own_folder")  # Gymnasium's MuJoCo writes a log


def set_up(folder, **variables):
    variables = os.environ | {"PYTHON": sys.executable, "PIP_NO_INDEX": "1"} | variables
    subprocess.run([EXAMPLE / "setup.sh"], cwd=folder, env=variables, check=True)
    return folder / "build-mujoco"


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    return set_up(tmp_path_factory.mktemp("mujoco"))


@pytest.fixture(autouse=True)
def as_after_setup(built, tmp_path):
    (tmp_path / "build-mujoco").symlink_to(built)


class Plugin:
    """The plugin, played step by step through libevocade."""

    def __init__(self, task, **settings):
        game = {"plugin": "build-mujoco/mujoco.so", "settings": {"task": task} | settings}
        self.env, self.turn = c.c_void_p(), lib.Turn()
        lib.check(lib.library.evo_env_open(json.dumps(game).encode(), None, c.byref(self.env)))
        self.layout = lib.library.evo_env_layout(self.env).contents

    def __del__(self):
        lib.library.evo_env_close(self.env)

    def observation(self):
        return np.array((c.c_float * self.layout.inputs).from_address(self.turn.observation))

    def reset(self, seed):
        lib.check(lib.library.evo_env_reset(self.env, c.c_uint64(seed), c.byref(self.turn)))
        return self.observation()

    def step(self, action):
        lib.check(lib.library.evo_env_step(self.env, lib.pointer_to(action), c.byref(self.turn)))
        return self.observation(), self.turn.reward, self.turn.terminated, self.turn.truncated

    def shapes(self):
        scene = lib.Scene()
        lib.check(lib.library.evo_env_draw(self.env, c.byref(scene)))
        return scene, scene.shapes[: scene.count]


def both(task, **settings):
    """Without noise, they start in the same state."""
    settings["reset_noise_scale"] = 0
    return Plugin(task, **settings), gymnasium.make(task, **settings)


def compare(ours, theirs, steps):
    """Plays random actions, and returns the endings."""
    theirs.action_space.seed(1)
    endings, over = [], True
    for _ in range(steps):
        if over:
            assert np.array_equal(ours.reset(1), np.float32(theirs.reset()[0]))
        action = theirs.action_space.sample()
        seen, reward, *ending = ours.step(action)
        true_seen, true_reward, *true_ending, _ = theirs.step(action.astype(float))
        assert np.array_equal(seen, np.float32(true_seen))
        assert reward == pytest.approx(true_reward, rel=2e-7, abs=1e-10)
        assert ending == true_ending
        if over := any(ending):
            endings.append("terminated" if ending[0] else "truncated")
    return endings


@pytest.mark.parametrize("task", TASKS.values())
def test_steps_are_gymnasiums(task):
    ours, theirs = both(task)
    ranges = [(r.low, r.high) for r in ours.layout.ranges[: ours.layout.controls]]
    assert ranges == list(zip(theirs.action_space.low, theirs.action_space.high, strict=True))
    cannot_fall = task in ("Swimmer-v5", "HalfCheetah-v5")
    assert ("truncated" if cannot_fall else "terminated") in compare(ours, theirs, 1010)


WEIGHTS = {"forward_reward_weight": 3, "ctrl_cost_weight": 0.25}
NO_FORCES = {"include_cfrc_ext_in_observation": False}


@pytest.mark.parametrize(
    ("task", "settings"),
    [
        ("Swimmer-v5", WEIGHTS),
        ("Hopper-v5", WEIGHTS | {"healthy_reward": 0}),
        ("Hopper-v5", {"healthy_reward": 2, "terminate_when_unhealthy": False}),
        ("Ant-v5", NO_FORCES),
        ("Ant-v5", NO_FORCES | {"contact_cost_weight": 0}),
        ("Humanoid-v5", {"contact_cost_weight": 1e-4, "include_cinert_in_observation": False}),
        ("Humanoid-v5", {"include_cvel_in_observation": False}),
        ("Humanoid-v5", {"include_qfrc_actuator_in_observation": False}),
    ],
)
def test_settings_are_gymnasiums_and_leave_another_copy_alone(task, settings):
    usual, changed = both(task), both(task, **settings)
    compare(*changed, 150)
    compare(*usual, 30)


@pytest.mark.parametrize("task", TASKS.values())
def test_starts_are_distributed_as_gymnasiums(task):
    ours, theirs, count = Plugin(task), gymnasium.make(task), 2000
    a = np.array([ours.reset(seed) for seed in range(count)])
    b = np.float32([theirs.reset(seed=seed)[0] for seed in range(count)])
    noisy = sum(theirs.unwrapped.observation_structure[part] for part in ("qpos", "qvel"))
    a, b = a[:, :noisy], b[:, :noisy]
    assert np.all(np.abs(a.mean(axis=0) - b.mean(axis=0)) < 0.15 * b.std(axis=0))
    assert a.std(axis=0) == pytest.approx(b.std(axis=0), rel=0.1)
    assert np.ptp(a, axis=0) == pytest.approx(np.ptp(b, axis=0), rel=0.4)  # uniform or normal
    assert np.abs(np.corrcoef(a.T) - np.corrcoef(b.T)).max() < 0.2


@pytest.mark.parametrize("name", TASKS)
def test_each_configuration_is_repeatable(evocade, name):
    checked = evocade("check", EXAMPLE / f"{name}.json", *sets({"game.max_steps": 50}))
    game = json.loads(checked.stdout)["game"]
    assert game["settings"]["task"] == TASKS[name]
    assert not game["fresh"]
    assert "repeatable" not in checked.stderr
    assert "WARNING" not in checked.stderr
    assert os.listdir() == ["build-mujoco"]


def test_one_hash_on_any_ranks(evocade):
    alone, spread = (
        evocade.json("run", EXAMPLE / "walker2d.json", "--out", ranks, *sets(SHORT), ranks=ranks)
        for ranks in (0, 3)
    )
    assert alone["state_hash"] == spread["state_hash"]


def test_gymnasium_gives_a_champion_its_score(evocade):
    still = SHORT | {"game.settings.reset_noise_scale": 0}
    summary = evocade.json("run", EXAMPLE / "humanoid.json", "--out", "run", *sets(still))
    agent = package.load("run")
    env = gymnasium.make("Humanoid-v5", reset_noise_scale=0, max_episode_steps=50)
    seen, score, over = env.reset()[0], 0, False
    while not over:
        seen, reward, *ending, _ = env.step(agent(seen))
        score, over = score + reward, any(ending)
    assert summary["test_score"] == pytest.approx(score, rel=1e-5)


def test_an_unstable_simulation_fails_its_episode_quietly(evocade):
    wild = SHORT | {"game.settings.reset_noise_scale": 30}
    done = evocade("run", EXAMPLE / "swimmer.json", "--out", "run", *sets(wild))
    assert os.listdir("run/failures")
    assert "WARNING" not in done.stdout + done.stderr
    assert sorted(os.listdir()) == ["build-mujoco", "run"]


@pytest.mark.parametrize(
    ("settings", "reason"),
    [
        ({"task": "Hopper-v4"}, "the task is one of"),
        ({"task": "Swimmer-v5", "healthy_reward": 1}, "lacks one of the settings"),
        ({"task": "Ant-v5", "include_cvel_in_observation": 1}, "lacks one of the settings"),
        ({"task": "Ant-v5", "terminate_when_unhealthy": 0.5}, "are true or false"),
        ({"task": "Ant-v5", "ctrl_cost_weight": -0.5}, "0 or more"),
    ],
)
def test_bad_settings_are_refused(settings, reason):
    with pytest.raises(package.BadInput, match=reason):
        Plugin(**settings)


@pytest.mark.parametrize("task", TASKS.values())
def test_the_picture_holds_the_whole_body(task):
    circle, ours, theirs = 0, Plugin(task), gymnasium.make(task)
    ours.reset(1)
    scene, shapes = ours.shapes()
    circles = [s for s in shapes if s.figure == circle]
    assert len(circles) >= theirs.unwrapped.model.ngeom - 1  # all but the floor
    assert all(s.a < s.x < scene.width - s.a and s.a < s.y < scene.height - s.a for s in circles)


def test_setup_installs_only_what_python_lacks(built, tmp_path):
    assert not (built / "packages").exists()
    packages = os.path.dirname(os.path.dirname(gymnasium.__file__))
    # A Python without packages, whose pip links to those of this one.
    python = f"""[ "$2" = pip ] || exec '{sys.executable}' -S "$@"
        while [ "$1" != --target ]; do shift; done
        ln -s '{packages}' "$2" """
    (folder := tmp_path / "with a space").mkdir()
    out = set_up(folder, PYTHON="bare", PATH=path_with(tmp_path, bare=python), PYTHONPATH="")
    assert (out / "packages").exists()
    assert (out / "mujoco.so").read_bytes() == (built / "mujoco.so").read_bytes()
