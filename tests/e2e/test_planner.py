"""`plan`, the planner under `eval`, and a network distilled from it."""

import pytest
from harness import CONFIGS, ROOT, available_isas, history, sets

SCENARIOS = ROOT / "examples/scenarios"
OPTIMA = {"scattered": 24.131, "three-abreast": -14.651, "wall": -24.788}


@pytest.mark.parametrize("name", OPTIMA)
def test_plan_finds_the_known_optimum(evocade, name):
    for seed in (1, 2, 3):
        plan = evocade.json("plan", SCENARIOS / f"{name}.json", "--set", f"seed={seed}")
        assert plan["fitness"] == pytest.approx(OPTIMA[name], abs=0.05)
        assert len(plan["actions"]) == 30
        assert plan["survives"]


def test_plan_is_the_same_on_every_instruction_set(evocade):
    plans = [
        evocade.json("plan", SCENARIOS / "crossfire.json", "--isa", isa) | {"seconds": 0}
        for isa in available_isas()
    ]
    assert all(plan == plans[0] for plan in plans)
    assert sum(action >= 3 for action in plans[0]["actions"]) == 3  # one shot a hit point


def test_plan_says_when_the_ship_cannot_be_saved(evocade):
    scenario = evocade.config({"bullets": [{"x": 400, "y": 536}]})
    assert evocade.json("plan", scenario)["fitness"] == -1000
    assert "hit in frame 1" in evocade("plan", scenario).stdout


def test_plan_reads_a_file_as_people_save_it(evocade):
    path = evocade.folder / "saved.json"
    path.write_bytes(b'\xef\xbb\xbf// empty sky\r\n{"Ship_X": 400, "Horizon": 5,}\r\n')
    plan = evocade.json("plan", path)
    assert (plan["actions"], plan["fitness"]) == ([2] * 5, 5)


@pytest.mark.parametrize(
    ("scenario", "words"),
    [
        ([], "must be an object"),
        ({"ship_x": 900}, "ship_x is 900"),
        ({"horizon": 0}, "horizon is 0"),
        ({"bulets": []}, 'did you mean "bullets"'),
        ({"bullets": {"x": 1}}, "a list"),
        ({"bullets": [{"x": 1, "y": 1}, 7]}, "bullets[1] is 7"),
        ({"bullets": [{"x": 1}]}, "bullets[0] has no y"),
        ({"bullets": [{"x": 1, "y": 1, "vy": "fast"}]}, "bullets[0].vy"),
        ({"bullets": [{"x": 1, "y": 1}] * 4097}, "more than 4096 bullets"),
        ({"enemies": [{"x": 1, "y": 1, "hit_points": 0}]}, "enemies[0].hit_points"),
        ({"method": {"name": "neat"}}, 'must be "planner"'),
        ({"method": {"horizon": 10}}, "the scenario's is 30"),
        ({"method": {"hold": 40}}, "longer than its horizon"),
    ],
)
def test_plan_refuses_a_bad_scenario(evocade, scenario, words):
    error = evocade("plan", evocade.config(scenario, "bad.json"), status=2).stderr
    assert words in error
    assert "bad.json" in error


@pytest.mark.parametrize(
    ("game", "least"), [("asteroids", 3000), ("dino", 10000), ("snake", 30), ("galaga", 4800)]
)
def test_the_planner_plays_every_arcade_game(evocade, game, least):
    score = evocade.json("eval", CONFIGS / f"{game}-planner.json", "--episodes", 3)
    assert score["mean"] >= least


def test_the_planner_scores_the_same_on_any_number_of_ranks(evocade):
    arguments = ["eval", CONFIGS / "galaga-planner.json", "--episodes", 5]
    arguments += sets({"game.max_steps": 400})
    alone, spread = (evocade.json(*arguments, ranks=n) | {"seconds": 0} for n in (0, 3))
    assert alone == spread


def test_evolution_beats_random_search_with_more_plans(evocade):
    arguments = ["eval", CONFIGS / "galaga-planner.json", "--episodes", 8]
    random = sets({"method.search": "random", "method.generations": 10})
    assert evocade.json(*arguments)["mean"] > evocade.json(*arguments, *random)["mean"] + 100


def test_the_planner_is_not_trained(evocade):
    assert "eval" in evocade("run", CONFIGS / "galaga-planner.json", status=2).stderr


def test_a_distilled_network_learns_to_dodge(evocade):
    brief = sets({"stop.generations": 4, "evaluation.episodes": 4, "evaluation.test_episodes": 50})
    evocade("run", CONFIGS / "galaga-distill.json", "--out", "run", *brief)
    assert evocade.json("eval", "run")["objectives"]["survival"] > 1500  # idle: 135
    assert float(history(evocade.folder / "run")[0]["best"]) > 800  # the planner's own round


def test_distill_refuses_continuous_actions(evocade):
    config = evocade.config({"game": {"name": "double-pole"}, "method": {"name": "distill"}})
    assert "discrete actions" in evocade("check", config, status=2).stderr
