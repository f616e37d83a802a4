"""Every method reaches one state, whatever the ranks, the processor, the compiler and the stops."""

import json
import os
import signal
import time

import pytest
from harness import CONFIGS, Evocade, available_isas, history, sets

GENERATIONS = 6
ASTEROIDS = {"name": "asteroids", "max_steps": 600}
SHOOTING = ASTEROIDS | {"shooting": True}
LEARNING = {"updates_per_generation": 20, "warmup_steps": 0, "replay": 500}

CASES = {
    "neat": (ASTEROIDS, {"name": "neat", "population": 40, "add_node": 0.3}),
    "neat-recurrent": (
        {"name": "double-pole", "velocities": False},
        {"name": "neat", "population": 40, "recurrent": True, "add_node": 0.3},
    ),
    "neat-rounds": (ASTEROIDS, {"name": "neat", "population": 30}, {"evaluation.rounds": 3}),
    "co-evolution": (
        ASTEROIDS,
        {"name": "neat", "population": 20},
        {"opponent": {"population": 6, "hall": 3, "share": 0.6}},
    ),
    "ga": ({"name": "dino", "rules": "hard"}, {"name": "ga", "population": 20}),
    "cmaes": ({"name": "galaga"}, {"name": "cmaes", "hidden": [3]}),
    "es": (
        {"name": "snake", "width": 8, "height": 8, "observation": "space"},
        {"name": "es", "population": 16},
        {"evaluation.fitness": "reward"},
    ),
    "es-memory": (
        ASTEROIDS | {"extra_training_rocks": 9, "near_miss_penalty": 3},
        {"name": "es", "population": 30, "recurrent": True, "change_gain": 50, "input_scale": 5},
        {"evaluation.fitness": "reward"},
    ),
    "nsga2": (SHOOTING, {"name": "nsga2", "population": 21}),
    "nsga2-neat": (
        {"name": "galaga"},
        {"name": "nsga2", "genome": "neat", "population": 20, "add_node": 0.3},
    ),
    "dqn": (
        {"name": "cartpole"},
        {"name": "dqn", "double": True, "dueling": True, "prioritized": True, "dropout": 0.1}
        | LEARNING,
    ),
    "dqn-fitted": (
        {"name": "cartpole"},
        {
            "name": "dqn",
            "warmup_steps": 0,
            "epsilon_generations": 5,
            "input_scale": 2,
            "hidden": [8],
        },
    ),
    "distill": (
        {"name": "galaga", "observation": "wide", "max_steps": 200},
        {"name": "distill", "hidden": [40], "updates_per_generation": 10, "replay": 300}
        | {"horizon": 20, "hold": 5, "population": 12, "generations": 2},
    ),
}


class Case:
    def __init__(self, folder, game, method, more=None):
        self.evocade = Evocade(folder)
        evaluation = {"episodes": 5, "validation_episodes": 9, "test_episodes": 20}
        config = {"seed": 3, "game": game, "method": method, "evaluation": evaluation}
        self.config = self.evocade.config(config | {"stop": {"generations": GENERATIONS}})
        self.options = sets(more or {})
        self.straight = self.run("straight")

    def run(self, out, *options, evocade=None, **launch):
        arguments = ["run", self.config, "--out", out, *self.options, *options]
        return (evocade or self.evocade).json(*arguments, **launch)

    def assert_same(self, summary):
        for key in ("state_hash", "test_score", "generations", "evaluations", "steps"):
            assert summary[key] == self.straight[key], key
        ours, theirs = (self.evocade.folder / s["folder"] for s in (summary, self.straight))
        for name in ("champion.json", "champions.jsonl"):
            assert (ours / name).read_text() == (theirs / name).read_text(), name
        assert timeless(ours) == timeless(theirs)


def timeless(folder):
    return [row | {"seconds": None} for row in history(folder)]


@pytest.fixture(scope="module", params=CASES)
def case(request, tmp_path_factory):
    return Case(tmp_path_factory.mktemp(request.param), *CASES[request.param])


def test_every_trained_method_is_a_case(evocade):
    hosted = "own"  # the program cannot run it; test_own_method.py does
    methods = {method["name"] for method in evocade.json("list")["methods"]} - {"planner", hosted}
    assert methods == {parts[1]["name"] for parts in CASES.values()}


@pytest.mark.parametrize("ranks", [1, 2, 3, 7])
def test_any_number_of_ranks(case, ranks):
    summary = case.run(f"ranks-{ranks}", ranks=ranks)
    assert summary["ranks"] == ranks
    case.assert_same(summary)


def test_every_instruction_set(case):
    for isa in available_isas():
        summary = case.run(isa, "--isa", isa)
        assert summary["isa"] == isa
        case.assert_same(summary)


@pytest.mark.skipif(
    "EVOCADE_OTHER_BUILD" not in os.environ, reason="needs a second compiler's build"
)
def test_another_compiler(case):
    other = Evocade(case.evocade.folder, os.environ["EVOCADE_OTHER_BUILD"] + "/evocade")
    for isa in available_isas():
        case.assert_same(case.run(f"other-{isa}", "--isa", isa, evocade=other))


def test_without_checkpoints(case):
    case.assert_same(case.run("unsaved", "--set", "checkpoint.every=0"))
    assert len(list((case.evocade.folder / "unsaved/checkpoints").iterdir())) == 1


def test_finished_and_extended_on_other_ranks(case):
    assert case.run("extended", "--set", "stop.generations=2")["generations"] == 2
    more = sets({"stop.generations": GENERATIONS})
    case.assert_same(case.evocade.json("resume", "extended", *more, ranks=3))


def test_the_champion_replays_to_its_score(case):
    for agent in ("", "/champion.json", f"/checkpoints/gen-{GENERATIONS:06}.h5"):
        assert case.evocade.json("eval", "straight" + agent)["mean"] == case.straight["test_score"]


def test_another_seed_is_another_run(case):
    assert case.run("seed", "--set", "seed=4")["state_hash"] != case.straight["state_hash"]


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGTERM, signal.SIGINT, signal.SIGUSR1])
def test_stopped_by_a_signal_and_resumed_on_other_ranks(evocade, stop):
    config = evocade.config({"game": ASTEROIDS, "method": {"name": "neat", "population": 50}})
    every = 1 if stop == signal.SIGKILL else 7
    endless = sets({"stop.generations": 0, "checkpoint.every": every})
    with evocade.start("run", config, "--out", "cut", "--json", *endless) as process:
        while process.poll() is None and not list(evocade.folder.glob("cut/checkpoints/*.h5")):
            time.sleep(0.01)
        process.send_signal(stop)
        out, _ = process.communicate()
    state = evocade.json("inspect", "cut")
    assert state["status"] == "stopped"
    if stop != signal.SIGKILL:
        assert (process.returncode, json.loads(out)["stop_reason"]) == (75, "signal")
        assert json.loads(out)["state_hash"] == state["state_hash"]
        assert len(history(evocade.folder / "cut")) == state["generations"]

    longer = sets({"stop.generations": state["generations"] + 3})
    resumed = evocade.json("resume", "cut", *longer, ranks=2)
    assert (
        resumed["state_hash"] == evocade.json("run", config, "--out", "all", *longer)["state_hash"]
    )
    assert timeless(evocade.folder / "cut") == timeless(evocade.folder / "all")


@pytest.mark.parametrize("config", sorted(CONFIGS.glob("*.json")), ids=lambda path: path.stem)
def test_every_shipped_configuration_is_valid_and_named_for_its_parts(evocade, config):
    settings = evocade.json("check", config)
    assert config.stem.startswith(f"{settings['game']['name']}-{settings['method']['name']}")
