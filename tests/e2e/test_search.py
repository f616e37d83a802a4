"""The methods on fixed networks, as a user meets them."""

import csv

import pytest
from harness import history, sets


def config(evocade, game, method, generations):
    return evocade.config(
        {
            "game": game,
            "method": method,
            "evaluation": {"episodes": 8, "validation_episodes": 32, "test_episodes": 100},
            "stop": {"generations": generations},
            "checkpoint": {"every": 0},
        }
    )


@pytest.mark.parametrize("name", ["ga", "cmaes", "es"])
def test_defaults_balance_the_pole_and_the_champion_seeds_another_run(evocade, name):
    path = config(evocade, {"name": "cartpole"}, {"name": name, "hidden": [5, 3]}, 40)
    assert evocade.json("run", path, "--out", "first")["test_score"] > 475

    seeded = {"method.start_from": "first", "stop.generations": 1, "seed": 2}
    evocade("run", path, "--out", "second", *sets(seeded))
    first, second = (history(evocade.folder / run)[0] for run in ("first", "second"))
    assert float(second["mean"]) > 1.5 * float(first["mean"])

    refusal = evocade(
        "run", path, "--out", "third", *sets(seeded | {"method.hidden": []}), status=2
    )
    assert "4-5-3-2 tanh" in refusal.stderr


@pytest.mark.parametrize(
    ("method", "reason"),
    [
        ({"name": "nsga2"}, "several objectives"),
        ({"name": "ga", "hidden": [16384, 16384]}, "the limit is"),
        ({"name": "ga", "hidden": [4000, 4000], "population": 1000000}, "GB"),
        ({"name": "cmaes", "hidden": [100, 100], "covariance": "full"}, "separable"),
        ({"name": "es", "population": 33}, "even"),
    ],
)
def test_what_cannot_work_is_refused_with_the_reason(evocade, method, reason):
    path = config(evocade, {"name": "cartpole"}, method, 1)
    assert reason in evocade("check", path, status=2).stderr


def test_a_setting_of_the_other_kind_of_genome_is_refused(evocade):
    path = config(evocade, {"name": "galaga"}, {"name": "nsga2", "hidden": [4], "add_node": 1}, 1)
    assert 'add_node needs "genome": "neat"' in evocade("check", path, status=2).stderr
    refusal = evocade("check", path, *sets({"method.genome": "neat"}), status=2)
    assert 'hidden needs "genome": "layers"' in refusal.stderr


@pytest.mark.parametrize("genome", ["layers", "neat"])
def test_a_front_grows_and_its_trade_off_holds_on_fresh_episodes(evocade, genome):
    game = {"name": "galaga", "max_steps": 500}
    path = config(evocade, game, {"name": "nsga2", "genome": genome, "population": 60}, 50)
    evocade("run", path, "--out", "run")
    rows = history(evocade.folder / "run")
    assert float(rows[-1]["hypervolume"]) > float(rows[8]["hypervolume"]) > 0
    with open(evocade.folder / "run" / "front.csv", newline="") as file:
        front = list(csv.DictReader(file))
    assert len(front) == int(rows[-1]["front_size"]) >= 10

    first, last = (
        evocade.json("eval", "run", "--member", member)["objectives"]
        for member in (0, len(front) - 1)
    )
    assert first["survival"] > 1.5 * last["survival"]
    assert first["smoothness"] < last["smoothness"]


def test_a_resume_takes_the_front_back_and_leaves_the_checkpoint_alone(evocade):
    method = {"name": "nsga2", "population": 20}
    path = config(evocade, {"name": "galaga", "max_steps": 200}, method, 3)
    evocade("run", path, "--out", "run")
    run = evocade.folder / "run"
    front, newest = (run / "front.csv").read_text(), run / "checkpoints/gen-000003.h5"
    before = newest.stat()
    (run / "front.csv").write_text("of a generation whose checkpoint a kill prevented")
    (run / "result.json").unlink()
    evocade("resume", "run")
    assert (run / "front.csv").read_text() == front
    assert (newest.stat().st_ino, newest.stat().st_mtime_ns) == (before.st_ino, before.st_mtime_ns)


def test_cmaes_restarts_from_a_dead_end_and_resumes_at_its_larger_size(evocade):
    path = config(evocade, {"name": "xor"}, {"name": "cmaes", "hidden": []}, 300)
    straight = evocade.json("run", path, "--out", "straight")
    assert straight["population"] >= 4 * int(history(evocade.folder / "straight")[0]["evaluations"])
    evocade("run", path, "--out", "halted", *sets({"stop.generations": 150}))
    resumed = evocade.json("resume", "halted", *sets({"stop.generations": 300}))
    assert resumed["state_hash"] == straight["state_hash"]
