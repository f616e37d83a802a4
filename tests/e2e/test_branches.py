"""`resume --out NEW --set ...`: a population goes on under other settings."""

import json
import shutil

import h5py
import pytest
from harness import CONFIGS, history, sets
from survival import checkpoints, outcome, small_run
from user_code import USER_CODE, build_plugin

QUICK = {"evaluation.validation_episodes": 4, "evaluation.test_episodes": 4, "stop.generations": 3}


def files(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def population(checkpoint):
    with h5py.File(checkpoint) as file:
        return file["method/genomes"].visititems(lambda _, data: data[()].tobytes())


def test_a_branch_takes_the_population_on_and_records_its_origin(evocade):
    old, new = evocade.folder / "old", evocade.folder / "new"
    parent = evocade.json("run", evocade.config(small_run(4)), "--out", old)
    before = files(old)
    changes = {"method.add_link": 0.9, "evaluation.episodes": 3, "game.max_steps": 50}
    evocade("resume", old, "--out", new, *sets(changes | {"stop.generations": 4}))
    assert population(checkpoints(new)[-1]) == population(checkpoints(old)[-1])
    branch = evocade.json("resume", new, *sets({"stop.generations": 8}), ranks=3)
    assert files(old) == before
    origin = {"run": str(old), "generation": 4, "state_hash": parent["state_hash"]}
    assert branch["branched_from"] == origin
    assert history(new)[:4] == history(old)
    assert branch["steps"] - parent["steps"] <= 4 * 20 * 3 * 50
    recorded = json.loads((new / "result.json").read_text())["changes"]
    assert sorted((x["key"], x["to"]) for x in recorded if x["key"] in changes) == sorted(
        changes.items()
    )

    evocade("resume", old, "--out", "straight", *sets(changes | {"stop.generations": 8}))
    assert outcome(new)["state_hash"] == outcome(evocade.folder / "straight")["state_hash"]


def test_an_easy_games_scores_count_for_nothing_in_a_harder_one(evocade):
    config = {"game": {"name": "cartpole"}, "method": {"name": "neat"}, "stop": {"score": 400}}
    assert evocade.json("run", evocade.config(config), "--out=easy")["validation"] >= 400
    changes = sets({"game.max_steps": 100, "stop.generations": 30})
    branch = evocade.json("resume", "easy", "--out=short", *changes)
    assert (branch["validation"], branch["stop_reason"]) == (100, "generations")


def test_a_front_is_made_anew_from_the_new_games_scores(evocade):
    evocade("run", CONFIGS / "asteroids-nsga2.json", "--out=old", *sets(QUICK))
    changes = sets({"game.max_steps": 10, "stop.generations": 4})
    old = evocade.json("inspect", "old")["hypervolume"]
    assert evocade.json("resume", "old", "--out=new", *changes)["hypervolume"] < old / 100


@pytest.mark.parametrize(
    "name, changes",
    [
        ("cartpole-ga", {"method.mutation_rate": 0.5, "seed": 9}),
        ("cartpole-cmaes", {"evaluation.episodes": 3, "evaluation.rounds": 2}),
        ("asteroids-es", {"method.sigma": 0.3, "method.population": 20}),
        ("cartpole-dqn", {"method.learning_rate": 0.01, "method.batch": 16, "method.n_step": 2}),
        ("galaga-distill", {"method.learning_rate": 0.01}),
        ("asteroids-neat-coevolution", {"opponent.mutation_rate": 0.2, "opponent.panel": 2}),
    ],
)
def test_every_method_heeds_what_a_branch_changes(evocade, name, changes):
    evocade("run", CONFIGS / f"{name}.json", "--out=old", *sets(QUICK))
    longer = {"stop.generations": 6}
    evocade("resume", "old", "--out=same", *sets(longer))
    evocade("resume", "old", "--out=other", *sets(longer | changes))
    same, other = (outcome(evocade.folder / out)["history"] for out in ("same", "other"))
    assert same[:3] == other[:3] and same != other


@pytest.mark.parametrize(
    "name, changes, reason",
    [
        ("cartpole-ga", {"method.hidden": [3]}, "already built that way"),
        ("cartpole-ga", {"method.population": 31}, "of that size"),
        ("cartpole-cmaes", {"method.sigma": 0.123}, "how the run starts"),
        ("double-pole-neat", {"game.velocities": False}, "other inputs"),
        ("asteroids-neat", {"opponent.population": 8}, "from the first generation"),
    ],
)
def test_what_cannot_carry_over_is_refused_with_the_reason(evocade, name, changes, reason):
    evocade("run", CONFIGS / f"{name}.json", "--out=old", *sets(QUICK))
    words = evocade("resume", "old", "--out=new", *sets(changes), status=2).stderr
    assert reason in words and next(iter(changes)).split(".")[0] in words
    assert not (evocade.folder / "new").exists()


def test_a_plugins_settings_may_change_but_its_code_only_on_request(evocade):
    build_plugin(USER_CODE / "plugin.c", evocade.folder / "echo.so")
    config = small_run(2, game={"plugin": "echo.so"})
    evocade("run", evocade.config(config), "--out=old")
    changes = sets({"game.max_steps": 5, "game.settings.after": 3, "stop.generations": 4})
    assert "branch into one" in evocade("resume", "old", *changes, status=2).stderr
    assert evocade.json("resume", "old", "--out=new", *changes)["validation"] <= 5
    shutil.rmtree(evocade.folder / "new")
    build_plugin(USER_CODE / "plugin.c", evocade.folder / "echo.so", "-O2")
    assert "has changed" in evocade("resume", "old", "--out=new", *changes, status=2).stderr
