"""DQN's configurations learn, and its checkpoints stay small."""

import json

import numpy as np
import pytest
from harness import CONFIGS, ROOT, history, sets


def train(evocade, config, out, settings):
    return evocade.json("run", CONFIGS / config, "--out", out, *sets(settings))


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_cartpole_is_balanced(evocade, seed):
    assert train(evocade, "cartpole-dqn.json", "run", {"seed": seed})["test_score"] >= 475


def test_snake_eats_and_a_full_memory_takes_ten_bytes_a_step(evocade):
    summary = train(evocade, "snake-dqn.json", "run", {"stop.generations": 30})
    assert summary["test_score"] >= 40
    assert summary["updates"] == 30 * 5000 == int(history(evocade.folder / "run")[-1]["updates"])
    assert summary["steps"] > 100_000
    assert (evocade.folder / "run/checkpoints/gen-000030.h5").stat().st_size < 1_100_000


@pytest.mark.parametrize("dueling", [False, True])
def test_a_run_starts_from_another_runs_champion(evocade, dueling):
    first = train(evocade, "cartpole-dqn.json", "first", {})
    frozen = {"method.start_from": "first", "method.learning_rate": 0, "stop.generations": 1}
    second = train(evocade, "cartpole-dqn.json", "second", frozen | {"method.dueling": dueling})
    assert second["test_score"] == first["test_score"]


def test_the_defaults_learn_flappy(evocade):
    game = {"source": str(ROOT / "examples/flappy/flappy.c")}
    config = evocade.config({"game": game, "method": {"name": "dqn"}, "checkpoint": {"every": 0}})
    brief = sets({"stop.score": 20, "stop.generations": 100, "evaluation.test_episodes": 100})
    assert evocade.json("run", config, *brief)["test_score"] > 10  # of 40; chance passes no pipe


def cartpole(evocade, out, method, stop, **evaluation):
    config = {"game": {"name": "cartpole"}, "method": {"name": "dqn"} | method, "stop": stop}
    path = evocade.config(config | {"evaluation": {"test_episodes": 8} | evaluation})
    evocade("run", path, "--out", out)
    return history(evocade.folder / out)


def test_updates_follow_the_steps_up_to_their_limit(evocade):
    method = {"updates_per_step": 0.5, "updates_per_generation": 100, "warmup_steps": 0}
    rows = cartpole(evocade, "run", method, {"generations": 25}, episodes=4)
    steps, updates = (np.diff([0] + [int(row[k]) for row in rows]) for k in ("steps", "updates"))
    assert list(updates) == list(np.minimum(np.ceil(steps / 2), 100))
    assert updates.min() < updates.max() == 100


def test_exploration_ends_halfway_through_a_budget_or_else_by_a_generation(evocade):
    for row in cartpole(evocade, "budget", {}, {"steps": 4000}):
        done = min(int(row["steps"]) / 2000, 1)
        assert float(row["epsilon"]) == pytest.approx(1 - 0.99 * done, abs=1e-4)
    rows = cartpole(evocade, "none", {"epsilon_generations": 2}, {"generations": 3})
    assert [float(row["epsilon"]) for row in rows] == pytest.approx([0.505, 0.01, 0.01])


def test_a_fixed_number_of_updates_keeps_the_plain_defaults(evocade):
    cartpole(evocade, "run", {"updates_per_generation": 5}, {"generations": 1})
    settings = json.loads((evocade.folder / "run/config.json").read_text())
    plain = {"hidden": [24, 24], "double": False, "updates_per_step": 0, "epsilon_steps": 50000}
    assert plain.items() <= settings["method"].items()
    assert settings["evaluation"]["episodes"] == 16


def test_a_continuous_game_is_refused(evocade):
    config = evocade.config({"game": {"name": "double-pole"}, "method": {"name": "dqn"}})
    assert "discrete actions" in evocade("run", config, status=2).stderr
