"""Users' games that implement the batch interface."""

import pytest
from harness import CONFIGS, ROOT, available_isas, sets
from survival import outcome, small_run
from user_code import EXAMPLES, build_plugin

CATCH = EXAMPLES / "catch/catch.c"
BUILT_IN = {
    "cartpole-dqn": "cartpole.c",
    "dino-ga": "dino.c",
    "double-pole-neat": "double_pole.c",
    "xor-neat": "xor.c",
    "snake-es": "snake/snake.c",
    "galaga-neat": "galaga/galaga.c",
    "asteroids-neat-coevolution": "asteroids/asteroids.c",
}
SHORT = {"evaluation.validation_episodes": 8, "evaluation.test_episodes": 8}
STEP = "    s->x += s->drift / 32;\n"


def changed(evocade, old, new, **game):
    text = CATCH.read_text()
    assert text.count(old) == 1
    (evocade.folder / "game.c").write_text(text.replace(old, new))
    return evocade.config(small_run(3, game={"source": "game.c"} | game))


@pytest.mark.parametrize("name", BUILT_IN)
def test_a_copy_of_a_built_in_game_gives_its_run(evocade, name):
    config = evocade.json("check", CONFIGS / f"{name}.json") | {"stop": {"generations": 3}}
    settings = {key: value for key, value in config["game"].items() if key != "name"}
    source = {"source": str(ROOT / "src/worker/games" / BUILT_IN[name]), "settings": settings}
    seen = []
    for game in config["game"], source:
        folder = evocade.folder / f"run-{len(seen)}"
        evocade("run", evocade.config(config | {"game": game}), "--out", folder, *sets(SHORT))
        ended = outcome(folder)
        seen.append((ended["history"], ended["test_scores"]))
    assert seen[0] == seen[1]


def test_the_planner_plays_a_copy_as_it_plays_the_built_in_game(evocade):
    planner = {"method": {"name": "planner"}}
    source = {"source": str(ROOT / "src/worker/games/dino.c"), "settings": {"rules": "hard"}}
    scores = [
        evocade.json("eval", evocade.config(planner | {"game": game}), "--episodes", 2)["mean"]
        for game in ({"name": "dino", "rules": "hard"}, source)
    ]
    assert scores[0] == scores[1] > 1000


def test_the_example_learns_with_one_hash_everywhere_and_is_seen(evocade):
    config = evocade.config(small_run(5, game={"source": str(CATCH)}))
    answers = {evocade.json("run", config, ranks=3, env={"CC": "clang"})["state_hash"]}
    answers |= {evocade.json("run", config, "--isa", x)["state_hash"] for x in available_isas()}
    assert len(answers) == 1
    config = evocade.config(
        small_run(50, game={"source": str(CATCH)}, method={"name": "neat"}, evaluation={})
    )
    assert evocade.json("run", config, "--out", "run")["test_score"] > 25
    evocade("watch", "run", "--svg", "catch.svg")
    assert "<circle" in (evocade.folder / "catch.svg").read_text()


def test_a_choice_plays_as_the_same_actions_do(evocade):
    plain = evocade.config(small_run(3, game={"source": str(CATCH)}), "plain.json")
    choice = ".controls = 1, .control = {{.levels = 3}},"
    configs = plain, changed(evocade, ".actions = 3, .action_names = ACTIONS,", choice)
    first, second = (evocade.json("run", config) for config in configs)
    assert (first["steps"], first["test"]) == (second["steps"], second["test"])


def test_the_step_limit_truncates(evocade):
    game = {"source": str(CATCH), "max_steps": 20}
    summary = evocade.json("run", evocade.config(small_run(1, game=game)))
    assert (summary["steps"], summary["test_score"]) == (20 * 2 * 20, 0)


@pytest.mark.parametrize(
    ("old", "new", "blame"),
    [
        (STEP, STEP + "s->drift /= s->height - 0.5F; s->drift *= 0;", "an input that is NaN"),
        ("caught, vf_of(1), vf_of(0))", "caught, vf_of(1), vf_of(NAN))", "a reward that is not"),
        ("score = s->caught[lane]", "score = INFINITY", "a score or an objective that is not"),
    ],
)
def test_a_number_that_is_not_finite_fails_its_episode(evocade, old, new, blame):
    config = changed(evocade, old, new)
    assert blame in evocade("check", config, status=2).stderr
    assert evocade.json("eval", config, "--policy", "idle", "--episodes", 5)["failed_episodes"] == 5


@pytest.mark.skipif(available_isas() == ["scalar"], reason="no lanes")
def test_a_game_whose_lanes_affect_each_other_still_gives_one_answer(evocade):
    config = changed(
        evocade,
        "(&s->random, chosen) - 0.5F, s->x",
        "(&s->random, chosen | vmask_not(chosen)) - 0.5F, s->x",
    )
    assert "not repeatable as it is" in evocade("check", config, status=2).stderr
    runs = [evocade.json("run", config, ranks=ranks) for ranks in (0, 3)]
    assert runs[0]["repeatable"] and runs[0]["state_hash"] == runs[1]["state_hash"]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("    .observe = catch_observe,\n", "", "needs open, reset, observe"),
        ("    .settings_size = sizeof(rules),\n", "", "fruits lies beyond its settings_size"),
        ("    EVO_IN_LANES,\n", "", "ABI version 0"),
        (".inputs = 4,", ".inputs = 0,", "0 inputs"),
        (".actions = 3,", ".actions = 3, .controls = 65,", "65 controls"),
        (".actions = 3,", ".actions = 3, .controls = 1,", "control 0 has 0 levels"),
        ("return EVO_OK;", 'return model->fail(EVO_BAD_INPUT, "no %d", 7);', "no 7"),
    ],
)
def test_a_bad_table_is_refused_with_its_cause(evocade, old, new, cause):
    assert cause in evocade("check", changed(evocade, old, new), status=2).stderr


def test_a_bad_setting_is_refused_by_its_name(evocade):
    config = evocade.config(small_run(1, game={"source": str(CATCH), "settings": {"fruits": 0}}))
    assert "game.settings.fruits" in evocade("check", config, status=2).stderr


def test_a_shared_object_plays_only_with_the_lanes_that_it_was_built_for(evocade):
    build_plugin(CATCH, evocade.folder / "catch.so", "-DEVO_LANES_SCALAR", "-ffp-contract=off")
    config = evocade.config(small_run(3, game={"plugin": "catch.so"}))
    source = evocade.config(small_run(3, game={"source": str(CATCH)}), "source.json")
    scores = {evocade.json("run", x, "--isa", "scalar")["test_score"] for x in (config, source)}
    assert len(scores) == 1
    for isa in available_isas()[:-1]:
        assert "as game.source" in evocade("run", config, "--isa", isa, status=2).stderr
