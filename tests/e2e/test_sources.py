"""Games that Evocade compiles from their C source."""

import shutil

import pytest
from harness import ROOT, Evocade, available_isas, history, path_with, sets
from survival import outcome, small_run
from user_code import EXAMPLES, build_plugin

GAMES = {name: EXAMPLES / name / f"{name}.c" for name in ("flappy", "car", "cartpole", "lander")}
UNTUNED = {name: ROOT / "bench/games" / f"{name}.c" for name in ("pong", "coins", "dodger")}
needs_vectors = pytest.mark.skipif(available_isas() == ["scalar"], reason="no vector instructions")

SMALL = """#include <evocade/plugin.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
typedef struct game {{ int n, cells[4]; float x; }} game;
static void reset(const evo_setup *setup, void *state, uint64_t seed, evo_turn *turn) {{
    *turn->observation = ((game *)state)->x = (float)evo_roll(&seed);
}}
static void step(const evo_setup *setup, void *state, const float *action, evo_turn *turn) {{
    game *g = state;
    turn->reward = *action * g->x;
    {rule}
    *turn->observation += 0.125F;
}}
{more}
const evo_plugin evocade_plugin = {{
    .abi = EVO_PLUGIN_ABI, .name = "small", .layout = {{.inputs = 1, .actions = 2}},
    .state_size = sizeof(game), .max_steps = 9, .reset = reset, .step = step, {table}}};
"""
RULE_LINE = 12


def small(evocade, rule="", more="", table="", **game):
    (evocade.folder / "game.c").write_text(SMALL.format(rule=rule, more=more, table=table))
    return evocade.config(small_run(3, game={"source": "game.c"} | game))


def without_compiler(evocade):
    return {"PATH": path_with(evocade.folder, cc="exit 127"), "XDG_CACHE_HOME": "/dev/null"}


@pytest.mark.parametrize("name", GAMES | UNTUNED)
def test_one_hash_on_every_instruction_set_compiler_and_number_of_ranks(evocade, name):
    config = evocade.config(small_run(6, game={"source": str((GAMES | UNTUNED)[name])}))
    answers = set()
    for compiler in ("gcc", "clang"):
        for isa, ranks in [*((isa, 0) for isa in available_isas()), (available_isas()[0], 3)]:
            summary = evocade.json("run", config, "--isa", isa, ranks=ranks, env={"CC": compiler})
            answers.add((summary["state_hash"], summary["test_score"], summary["repeatable"]))
        for isa in available_isas()[:-1] if name != "coins" else []:
            checked = evocade.json("check", config, "--isa", isa, env={"CC": compiler})
            assert checked["compiled"] == {"vectorised": True}
    assert len(answers) == 1 and answers.pop()[2]


@pytest.mark.parametrize("method", ["neat", "dqn"])
def test_a_source_without_elementary_functions_plays_as_its_plugin_does(evocade, method):
    build_plugin(GAMES["flappy"], evocade.folder / "flappy.so")
    runs = {"plugin": "flappy.so", "source": str(GAMES["flappy"])}
    for kind, path in runs.items():
        config = small_run(15, game={kind: path}, method={"name": method})
        evocade("run", evocade.config(config), "--out", kind)
    plugin, source = (outcome(evocade.folder / kind) for kind in runs)
    assert plugin["history"] == source["history"] and plugin["test_scores"] == source["test_scores"]


def test_the_planner_and_the_views_see_the_same_episode_in_lanes(evocade):
    config = {
        "game": {"source": str(GAMES["flappy"]), "max_steps": 300},
        "method": {"name": "planner"},
    }
    seen = set()
    for isa in available_isas():
        score = evocade.json("eval", evocade.config(config), "--episodes=2", "--isa", isa)
        evocade("watch", "config.json", "--svg=game.svg", "--isa", isa)
        seen.add((score["mean"], score["steps"], (evocade.folder / "game.svg").read_text()))
    assert len(seen) == 1 and score["mean"] > 0


@pytest.mark.parametrize("name, goal", [("flappy", 35), ("car", 2)])
def test_the_examples_learn(tmp_path, name, goal):
    config = EXAMPLES / name / f"{name}.json"
    assert Evocade(ROOT).json("run", config, "--out", tmp_path / "run")["test_score"] > goal


def test_a_run_keeps_its_game_whatever_becomes_of_the_source_and_the_compiler(evocade):
    folder, longer = evocade.folder, sets({"stop.generations": 6})
    (folder / "my rules").mkdir()
    (folder / "my rules/pay.h").write_text("g->x *= 0.9F;\n")
    config = small(evocade, '\n#include "my rules/pay.h"')
    straight = evocade.json("run", config, "--out=straight", *longer)
    evocade("run", config, "--out=first")
    (folder / "first").rename(folder / "run")
    (folder / "my rules/pay.h").write_text("g->x *= 0.5F;\n")
    assert evocade.json("run", config, *longer)["state_hash"] != straight["state_hash"]

    bare = without_compiler(evocade)
    four = sets({"stop.generations": 4})
    assert "has changed" in evocade("run", config, "--out=run", "--resume", *four, env=bare).stderr
    assert (folder / "run/game-source/my rules/pay.h").read_text() == "g->x *= 0.9F;\n"
    shutil.copytree(folder / "run", folder / "changed")
    evocade("resume", "changed", "--accept-changed-game", *longer)
    assert (folder / "changed/game-source/my rules/pay.h").read_text() == "g->x *= 0.5F;\n"
    assert history(folder / "changed")[-1]["best"] != history(folder / "straight")[-1]["best"]

    (folder / "game.c").unlink()
    assert (
        evocade.json("resume", "run", *longer, ranks=3, env=bare)["state_hash"]
        == straight["state_hash"]
    )
    for agent in "run", "run/champion.json", "run/checkpoints/gen-000006.h5":
        assert evocade.json("eval", agent, env=bare)["mean"] == straight["test_score"]
    evocade("resume", "run", "--out=branch", "--set=game.max_steps=5", env=bare)
    evocade("report", "branch", env=bare)


def test_a_node_without_a_compiler_uses_what_check_compiled(evocade):
    config, bare = small(evocade), {"PATH": without_compiler(evocade)["PATH"]}
    assert "on the login node" in evocade("run", config, env=bare, status=2).stderr
    evocade("check", "--no-trial", config)
    evocade("run", config, env=bare, ranks=2)


@pytest.mark.parametrize(
    "rule, words",
    [
        ("g->y = 1;", f"game.c:{RULE_LINE}:"),
        ("g->x = erff(g->x);", "no_reproducible_erff"),
        ("g->x = wobble(1);", "wobble"),
    ],
)
def test_a_compilers_error_is_shown_as_it_is(evocade, rule, words):
    assert words in evocade("run", small(evocade, rule), "--out=run", status=2).stderr
    assert not (evocade.folder / "run").exists()


@needs_vectors
@pytest.mark.parametrize("compiler", ["gcc", "clang"])
@pytest.mark.parametrize(
    "rule, words",
    [
        ('if (g->x > 2) printf("%d", g->n);', "a call"),
        ("while (g->x < 5) g->x = g->x * g->x + 1;", "a loop whose count"),
    ],
)
def test_check_names_the_line_that_stopped_the_vectoriser(evocade, compiler, rule, words):
    compiled = evocade.json("check", small(evocade, rule), env={"CC": compiler})["compiled"]
    assert not compiled["vectorised"]
    assert f"game.c:{RULE_LINE}: " in compiled["obstacle"] and words in compiled["obstacle"]


SIZED = """static const char *open_game(evo_setup *setup) {
    setup->layout.inputs = (int)setup->settings[0].number;
    return NULL;
}
static const evo_parameter PARAMETERS[] = {{"inputs", 1, 1, 9}, {0}};"""


@needs_vectors
@pytest.mark.parametrize(
    "parts, vectorised",
    [
        ({"rule": "if (g->x > 0.9F && *action) turn->reward = NAN;"}, True),
        ({"rule": "if (g->x > 0.9F && *action) *turn->observation = NAN;"}, True),
        ({"rule": "if (g->x > 0.5F) *turn->observation = -INFINITY;"}, True),
        ({"rule": "turn->truncated = g->x > 0.5F; turn->won = *action;"}, None),
        ({"rule": "turn->reward += (float)g->n++;"}, True),
        ({"rule": "turn->terminated = g->x / 4;"}, False),
        ({"more": SIZED, "table": ".open = open_game, .parameters = PARAMETERS"}, True),
        (
            {
                "more": SIZED,
                "table": ".open = open_game, .parameters = PARAMETERS",
                "settings": {"inputs": 3},
            },
            False,
        ),
    ],
)
def test_odd_games_play_the_same_in_lanes_and_singly(evocade, parts, vectorised):
    config = small(evocade, **parts)
    compiled = evocade.json("check", "--no-trial", config)["compiled"]
    assert vectorised in (None, compiled["vectorised"]), compiled
    for isa in available_isas():
        evocade("run", config, "--out", isa, "--isa", isa)
        assert outcome(evocade.folder / isa) == outcome(evocade.folder / available_isas()[0])


def is_vectorised_and_plays_as_its_plugin(evocade, config, compiler):
    env = {"CC": compiler}
    compiled = evocade.json("check", "--no-trial", config, env=env)["compiled"]
    evocade("run", config, "--out=source", env=env)
    build_plugin(evocade.folder / "game.c", evocade.folder / "game.so", "-w")
    evocade("run", evocade.config(small_run(3, game={"plugin": "game.so"})), "--out=plugin")
    source, plugin = (outcome(evocade.folder / kind) for kind in ("source", "plugin"))
    assert source["history"] == plugin["history"] and source["test_scores"] == plugin["test_scores"]
    return compiled["vectorised"]


SWITCHES = """
    for (int i = 0; i < 3; i++) {
        switch (g->n + i) {
        case 1 ? 0 : 9: g->x += 0.5F; __attribute__((fallthrough));
        case ':' - '9': g->x *= 0.75F; break;
        default:
            if (*action) switch ((unsigned char)(g->x * 8)) {
                case 2: continue;
                case 4: case EXIT_FAILURE: turn->reward += sizeof "case 3: }"; break;
            } else g->x = _Generic(g->x, int: 0, default: 1 - g->x);
        case 7: turn->reward += 0.25F;
        }
        turn->reward *= 1.5F;
    }
    g->n++;"""


@needs_vectors
@pytest.mark.parametrize("compiler", ["gcc", "clang"])
@pytest.mark.parametrize(
    "rule, vectorised",
    [
        (SWITCHES, True),
        ("switch (g->n++) { case 1 ... 3: g->x /= 2; break; case 5: g->x = 1; }", None),
        ("switch (g->n++) case 2: g->x /= 2;", None),
    ],
    ids=["nested", "range", "no braces"],
)
def test_a_switch_is_vectorised_and_keeps_its_meaning(evocade, compiler, rule, vectorised):
    found = is_vectorised_and_plays_as_its_plugin(evocade, small(evocade, rule), compiler)
    assert vectorised in (None, found)


@needs_vectors
@pytest.mark.parametrize(
    "late, vectorised",
    [
        ("g->on = !g->on || g->x > 0.5F", True),
        ("g->on = g->n & 6", None),
        ("g->on = (bool)g->x", None),
        ("g->on++", None),
    ],
)
def test_gcc_vectorises_a_bool_and_keeps_its_meaning(evocade, late, vectorised):
    """The late statement is past the 200 steps that the probe plays."""
    rule = f"if (*action) g->on = g->x > 0.3F; if (++g->n > 210) {late}; turn->reward += g->on;"
    config, source = small(evocade, rule), evocade.folder / "game.c"
    text = source.read_text().replace("float x;", "float x; bool on;")
    source.write_text(text.replace("max_steps = 9", "max_steps = 220"))
    assert vectorised in (None, is_vectorised_and_plays_as_its_plugin(evocade, config, "gcc"))


@needs_vectors
@pytest.mark.parametrize("compiler", ["gcc", "clang"])
@pytest.mark.parametrize(
    "odd", ["", "turn->reward = NAN", "*turn->observation = INFINITY", "turn->truncated = true"]
)
def test_a_step_that_is_not_vectorised_plays_as_its_plugin(evocade, compiler, odd):
    rule = f"turn->reward += g->cells[(int)(g->x * 3 + *action)]++; if (g->x > 0.9F) {odd};"
    assert not is_vectorised_and_plays_as_its_plugin(evocade, small(evocade, rule), compiler)


@needs_vectors
def test_a_loop_that_gcc_could_vectorise_in_part_does_not_count(evocade):
    config = small(evocade, "g->n = (g->n + 1) % 32; turn->reward = g->cells[g->n]++;")
    source = evocade.folder / "game.c"
    text = source.read_text().replace("int n, cells[4];", "char cells[32]; int n;")
    source.write_text(text)
    compiled = evocade.json("check", "--no-trial", config, env={"CC": "gcc"})["compiled"]
    assert "an array index that varies" in compiled["obstacle"]


@needs_vectors
@pytest.mark.parametrize(
    "layout, table, illegal",
    [
        (".inputs = 3, .actions = 2", ".masked = true", "*action == 0"),
        (".inputs = 3, .controls = 1", ".options = (const int[]){3}", "*action != (int)*action"),
        (
            ".inputs = 3, .controls = 1",
            ".options = (const int[]){2}, .masked = true",
            "*action != 1",
        ),
    ],
)
def test_the_probe_plays_only_legal_actions(evocade, layout, table, illegal):
    """A flag that is neither true nor false would keep the game from being vectorised."""
    config = small(evocade, f"if ({illegal}) turn->terminated = 0.25;", table=table)
    source = evocade.folder / "game.c"
    text = source.read_text().replace(".inputs = 1, .actions = 2", layout)
    source.write_text(
        text.replace("evo_roll(&seed);", "evo_roll(&seed); turn->observation[2] = 1;")
    )
    assert evocade.json("check", "--no-trial", config)["compiled"] == {"vectorised": True}


@pytest.mark.parametrize("obstacle", ["", "g->cells[(int)(g->x * 4)]++;"])
def test_an_error_in_a_lane_ends_the_run_with_its_text(evocade, obstacle):
    config = small(evocade, obstacle + 'if (g->x > 0.8F) turn->error = "the tank is empty";')
    assert "the tank is empty" in evocade("run", config, status=1).stderr


@pytest.mark.parametrize("kind", ["plugin", "source"])
@pytest.mark.parametrize(
    "old, new, words",
    [
        (".state_size = sizeof(game), ", "", "writes 24 bytes of state, but its state_size is 0"),
        ("sizeof(game)", "sizeof(int)", "but its state_size is 4"),
        (
            "*turn->observation +=",
            "turn->observation[1] =",
            "writes 2 inputs, but its layout.inputs is 1",
        ),
        (
            ".inputs = 1,",
            '.inputs = 3, .input_names = (const char *const[]){"x", (char *)8, "z"},',
            "needs 3 input_names, but has only 1",
        ),
    ],
)
def test_a_table_that_would_corrupt_memory_is_refused_by_name(evocade, kind, old, new, words):
    small(evocade)
    source = evocade.folder / "game.c"
    source.write_text(source.read_text().replace(old, new))
    path = source if kind == "source" else build_plugin(source, evocade.folder / "game.so", "-w")
    config = evocade.config(small_run(1, game={kind: str(path)}))
    for command in "check", "run":
        assert words in evocade(command, config, status=2).stderr


def test_a_source_with_a_bom_and_crlf_is_the_same_game(evocade):
    config = small(evocade)
    clean = evocade.json("run", config)["state_hash"]
    source = evocade.folder / "game.c"
    source.write_bytes(b"\xef\xbb\xbf" + source.read_bytes().replace(b"\n", b"\r\n"))
    assert evocade.json("run", config)["state_hash"] == clean
    assert evocade.json("check", config)["compiled"]["vectorised"] == (len(available_isas()) > 1)
