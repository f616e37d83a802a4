"""Spawners that evolve against the pilots."""

import h5py
from harness import history, sets

CONFIG = {
    "game": {"name": "asteroids"},
    "method": {"name": "neat", "population": 60},
    "evaluation": {
        "normalise": False,
        "episodes": 8,
        "validation_episodes": 32,
        "test_episodes": 300,
    },
    "opponent": {"hall": 5},
    "stop": {"generations": 60},
}


def test_late_spawners_are_harder_but_fair_and_the_test_is_the_plain_game(evocade):
    config = evocade.config(CONFIG)
    summary = evocade.json("run", config, "--out", "run")
    plain = evocade.config(
        {"game": CONFIG["game"], "evaluation": CONFIG["evaluation"]}, "plain.json"
    )
    assert (
        evocade.json("eval", plain, "--policy", "idle")["mean"]
        == summary["baselines"]["idle"]["mean"]
    )

    def score(generation, *options):
        return evocade.json("eval", "run", "--opponent", generation, *options)["mean"]

    assert score(60) < 0.7 * score(1)
    assert score(60) > 2 * score(60, "--policy", "idle")
    assert all(float(row["separation"]) > 0 for row in history(evocade.folder / "run")[5:])
    with h5py.File(evocade.folder / "run/checkpoints/gen-000060.h5") as file:
        born = list(file["opponent/hall/generation"])
    assert len(born) == 5 and (born[0], born[-1]) == (1, 60) and 10 < born[2] < 50
    watched = evocade.json("watch", "run", "--opponent", 60, "--svg", "a.svg")
    assert watched["score"] == score(60, "--episodes", 1)

    without = evocade.config(
        {key: CONFIG[key] for key in CONFIG if key != "opponent"}, "other.json"
    )
    assert "opponent" in evocade("run", without, "--out", "run", "--resume", status=2).stderr


def test_a_pairing_that_cannot_work_is_refused(evocade):
    config = evocade.config(CONFIG)
    assert (
        "nothing that an opponent"
        in evocade("check", config, "--set", "game.name=dino", status=2).stderr
    )
    assert (
        "best and a worst"
        in evocade("check", config, *sets({"method": {"name": "dqn"}}), status=2).stderr
    )
