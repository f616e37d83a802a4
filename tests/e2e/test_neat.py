"""NEAT, as a user meets it."""

import statistics

import h5py
import pytest
from harness import CONFIGS, history, sets


def solve(evocade, config, seeds):
    runs = [
        evocade.json("run", CONFIGS / config, "--out", seed, *sets({"seed": seed}))
        for seed in range(1, seeds + 1)
    ]
    assert all(run["stop_reason"] == "solved" for run in runs)
    return statistics.mean(run["evaluations"] for run in runs)


@pytest.mark.parametrize(
    ("config", "seeds", "most"),
    [
        ("xor-neat.json", 100, 3500),
        ("double-pole-neat.json", 5, 3600),
        ("double-pole-neat-blind.json", 2, 20000),
    ],
)
def test_the_classic_problems_are_solved_in_few_evaluations(evocade, config, seeds, most):
    assert solve(evocade, config, seeds) <= most


def small_run(evocade, method):
    return evocade.config(
        {
            "game": {"name": "asteroids"},
            "method": {"population": 40, **method},
            "evaluation": {"episodes": 4, "validation_episodes": 16, "test_episodes": 50},
            "stop": {"generations": 20},
            "checkpoint": {"every": 0},
        }
    )


@pytest.mark.parametrize(
    "first",
    [
        {"name": "neat", "recurrent": True, "add_node": 0.5},
        {"name": "ga", "hidden": [5, 3], "activation": "relu"},
    ],
)
def test_a_start_plays_exactly_as_the_champion_it_came_from(evocade, first):
    before = evocade.json("run", small_run(evocade, first), "--out", "first")
    frozen = ["mutate_weights", "add_link", "add_node", "toggle", "delete_link", "delete_node"]
    method = {"name": "neat", "recurrent": True, "start_from": "first", "crossover": 0}
    path = small_run(evocade, method | dict.fromkeys(frozen, 0))
    after = evocade.json("run", path, "--out", "second", *sets({"evaluation.normalise": False}))
    assert after["test_score"] == before["test_score"]

    refusal = evocade("run", path, "--out", "third", *sets({"method.max_hidden": 0}), status=2)
    assert "method.max_hidden is 0" in refusal.stderr

    (evocade.folder / "first" / "champion.json").unlink()
    assert evocade.json("resume", "second", *sets({"stop.generations": 22}))["generations"] == 22


def test_the_checkpoint_and_the_history_describe_the_same_population(evocade):
    evocade("run", small_run(evocade, {"name": "neat", "add_node": 0.5}), "--out", "run")
    last = history(evocade.folder / "run")[-1]
    with h5py.File(evocade.folder / "run/checkpoints/gen-000020.h5") as file:
        species, genomes = file["method/species"], file["method/genomes"]
        sizes = [f"{id}:{size}" for id, size in zip(species["id"], species["size"], strict=True)]
        assert last["species_sizes"] == " ".join(sizes)
        assert sum(species["size"]) == sum(species["offspring"]) == 40
        assert float(last["links"]) == pytest.approx(len(genomes["links/weight"]) / 40)
        assert float(last["nodes"]) == pytest.approx(len(genomes["nodes"]) / 40)
