"""DQN's configurations learn, and its checkpoints stay small."""

import pytest
from harness import CONFIGS, history, sets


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


def test_a_continuous_game_is_refused(evocade):
    config = evocade.config({"game": {"name": "double-pole"}, "method": {"name": "dqn"}})
    assert "discrete actions" in evocade("run", config, status=2).stderr
