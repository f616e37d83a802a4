"""nsga2, dqn and distill take the same description of a network as the other methods."""

import json

import numpy as np
import pytest
from harness import history

GAME = {"name": "galaga", "max_steps": 200}
SMALL = {
    "nsga2": {"population": 8},
    "dqn": {"updates_per_generation": 20, "warmup_steps": 0},
    "distill": {"updates_per_generation": 20, "horizon": 10, "population": 4, "generations": 1},
}
LEARNERS = ["dqn", "distill"]


def config(evocade, name, method, normalise=False):
    episodes = {"episodes": 2, "validation_episodes": 4, "test_episodes": 4}
    return evocade.config(
        {
            "game": GAME,
            "method": {"name": name} | SMALL[name] | method,
            "evaluation": episodes | {"normalise": normalise},
            "stop": {"generations": 1},
        }
    )


def network(evocade, name, out, method, **options):
    evocade("run", config(evocade, name, method, **options), "--out", out)
    return json.loads((evocade.folder / out / "champion.json").read_text())["network"]


@pytest.mark.parametrize("name", LEARNERS)
def test_a_learners_first_weights_are_scaled(evocade, name):
    frozen = {"learning_rate": 0}
    scales = {"input_centre": 0.5, "input_scale": 4, "initial_scale": 0.5}
    plain = np.array(network(evocade, name, "plain", frozen)["layers"][0])
    scaled = np.array(network(evocade, name, "scaled", frozen | scales)["layers"][0])
    assert scaled[1:] == pytest.approx(2 * plain[1:])
    assert scaled[0] == pytest.approx(-plain[1:].sum(axis=0), abs=1e-5)


@pytest.mark.parametrize("name", LEARNERS)
def test_a_learner_starts_from_a_network_however_its_inputs_are_scaled(evocade, name):
    first = network(evocade, name, "first", {"hidden": [7], "activation": "tanh"})
    frozen = {"learning_rate": 0, "start_from": "first"}
    network(evocade, name, "plain", frozen)
    scales = {"input_centre": 0.5, "input_scale": 4}
    scaled = network(evocade, name, "scaled", frozen | scales, normalise=True)
    assert np.array(scaled["layers"][0]) == pytest.approx(np.array(first["layers"][0]), abs=1e-4)
    losses = [float(history(evocade.folder / run)[0]["loss"]) for run in ("plain", "scaled")]
    assert losses[1] == pytest.approx(losses[0], rel=1e-3)


def test_nsga2_builds_the_network_that_is_described_and_starts_from_it(evocade):
    described = {"hidden": [3], "activation": "relu", "recurrent": True, "change_gain": 9}
    first = network(evocade, "nsga2", "first", described | {"initial_scale": 0.001})
    assert described.items() <= first.items()
    assert 0 < np.abs(first["layers"][1]).max() < 0.01
    later = {"start_from": "first", "recurrent": True, "change_gain": 9}
    assert described.items() <= network(evocade, "nsga2", "second", later).items()


@pytest.mark.parametrize(
    ("name", "method", "reason"),
    [
        ("dqn", {"recurrent": True}, "recurrent needs the step before"),
        ("distill", {"change_gain": 5}, "change_gain needs the step before"),
        ("dqn", {"initial_scale": 0}, "no gradient"),
        ("nsga2", {"genome": "neat", "change_gain": 5}, 'change_gain needs "genome": "layers"'),
    ],
)
def test_what_a_method_cannot_honour_is_refused_with_the_reason(evocade, name, method, reason):
    assert reason in evocade("check", config(evocade, name, method), status=2).stderr
