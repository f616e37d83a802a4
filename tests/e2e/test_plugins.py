"""Plugins, and a program that brings its own game to the library."""

import json
import re
import shutil
import signal
import subprocess

import pytest
from harness import BUILD, ROOT, Evocade, history, sets
from user_code import EXAMPLES, USER_CODE, build, build_plugin


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    return build_plugin(USER_CODE / "plugin.c", tmp_path_factory.mktemp("plugin") / "echo.so")


@pytest.fixture
def echo(evocade, built):
    """Writes a configuration of the test plugin with these settings."""
    shutil.copy(built, evocade.folder)

    def configure(**settings):
        return evocade.config(
            {
                "game": {"plugin": "echo.so", "settings": settings},
                "method": {"name": "neat", "population": 30},
                "stop": {"generations": 4},
            }
        )

    return configure


def example(evocade, name):
    build_plugin(EXAMPLES / name / f"{name}.c", evocade.folder / f"{name}.so")
    return EXAMPLES / name / f"{name}.json"


def test_the_example_gives_one_hash_on_any_ranks_and_through_a_resume(evocade):
    config, stop = example(evocade, "lander"), sets({"stop.generations": 12})
    alone = evocade.json("run", config, "--out", "alone", *stop)
    assert alone["game"] == "lander"
    assert alone["test"]["win_rate"] > 0.9 > 0.1 > alone["baselines"]["random"]["win_rate"]
    spread = evocade.json("run", config, "--out", "spread", *stop, ranks=3)
    evocade("run", config, "--out", "halves", *sets({"stop.generations": 5}), "--isa", "scalar")
    resumed = evocade.json("resume", "halves", *stop, ranks=3)
    assert alone["state_hash"] == spread["state_hash"] == resumed["state_hash"]
    assert evocade.json("eval", "alone")["mean"] == alone["test_score"]


@pytest.mark.parametrize("method", ["nsga2", "dqn", "planner"])
def test_other_kinds_of_method_play_a_plugin(evocade, method):
    example(evocade, "cartpole")
    config = evocade.config(
        {
            "game": {"plugin": "cartpole.so", "max_steps": 60},
            "method": {"name": method},
            "evaluation": {"test_episodes": 5},
            "stop": {"generations": 4},
        }
    )
    if method == "planner":
        assert evocade.json("eval", config)["win_rate"] == 1
        return
    test = evocade.json("run", config, "--out", "run")["test"]
    assert test["objectives"]["steps"] == test["mean"] <= 60


def test_check_passes_a_sound_plugin_and_fills_in_its_settings(evocade, echo):
    answer = evocade.json("check", echo(), *sets({"game.settings.AFTER": 5}))
    assert answer["game"]["settings"] == {"fault": "none", "after": 5}
    assert answer["trial"]["repeatable"]
    assert answer["trial"]["steps_per_episode"] == answer["game"]["max_steps"] == 20


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"fault": "global"}, "not repeatable"),
        ({"fault": "leftover"}, "not repeatable"),
        ({"fault": "nan input"}, "an input that is NaN"),
        ({"fault": "infinite input"}, "infinite or huge value as input 0"),
        ({"fault": "infinite reward"}, "a reward that is not finite"),
        ({"fault": "rounding"}, "rounding or flush-to-zero"),
        ({"fault": "error"}, "the licence ran out"),
        ({"fault": "refusal"}, "echo.so: no such level"),
        ({"fault": "no actions"}, "either discrete actions or continuous controls"),
        ({"fault": 3}, "game.settings.fault is 3, but must be a text"),
        ({"after": -1}, "must be a number from 0 to 1e+09"),
        ({"aftr": 1}, 'did you mean "after"'),
    ],
)
def test_check_names_what_is_wrong_with_a_plugin(evocade, echo, settings, words):
    assert words in evocade("check", echo(**settings), status=2).stderr


def test_a_file_that_is_no_plugin_is_named_and_leaves_no_run(evocade, echo):
    config, folder = echo(), evocade.folder
    build_plugin(USER_CODE / "plugin.c", folder / "old.so", "-DABI=0")
    build_plugin(USER_CODE / "plugin.c", folder / "other.so", "-Devocade_plugin=other")
    (folder / "text.so").write_text("not a shared object")
    for name, words in [
        ("missing.so", "No such file"),
        ("text.so", "cannot load"),
        ("old.so", "ABI version 0"),
        ("other.so", "does not define evocade_plugin"),
    ]:
        error = evocade(
            "run", config, "--out", "run", *sets({"game.plugin": name}), status=2
        ).stderr
        assert name in error
        assert words in error
    assert not (folder / "run").exists()


@pytest.mark.parametrize("fault", ["segfault", "overflow", "abort", "exit"])
def test_a_crash_names_the_plugin_and_the_run_goes_on(evocade, echo, fault):
    # An episode count that one process reaches in the fourth generation, and a resume does not.
    config = echo(fault=fault, after=2300)
    fewer = sets({"evaluation.test_episodes": 10})
    crashed = evocade("run", config, "--out", "run", *fewer, status=1)
    assert f"the plugin {evocade.folder}/echo.so" in crashed.stderr
    assert evocade.json("resume", "run")["generations"] == len(history(evocade.folder / "run")) == 4


@pytest.mark.parametrize(("command", "ranks"), [("run", 0), ("run", 2), ("check", 0)])
def test_a_hang_ends_at_the_timeout_and_names_the_plugin(evocade, echo, command, ranks):
    timeout = sets({"evaluation.timeout": 0.5})
    words = evocade(command, echo(fault="hang"), *timeout, ranks=ranks, status=1).stderr
    assert "echo.so gave no answer within evaluation.timeout" in words


def test_a_hang_is_pointed_out_and_a_signal_then_ends_it_resumably(evocade, echo):
    config = echo(fault="hang", after=2300)
    options = sets({"evaluation.timeout": 4, "evaluation.test_episodes": 10})
    with evocade.start("run", config, "--out", "run", *options) as process:
        assert any("has given no answer for" in line for line in process.stderr)
        process.send_signal(signal.SIGINT)
        assert process.wait(timeout=60) == 75
    assert evocade.json("resume", "run")["generations"] == 4


def test_the_timeout_is_for_one_step_and_not_for_all(evocade, echo):
    few = {"episodes": 2, "validation_episodes": 2, "test_episodes": 2, "timeout": 0.5}
    assert (
        evocade.json("run", echo(fault="nap"), *sets({"evaluation": few}))["seconds"]["total"] > 1
    )


def test_an_error_of_the_game_loses_no_whole_generation(evocade, echo):
    config = echo(fault="error", after=2300)
    options = sets({"evaluation.test_episodes": 10, "checkpoint.every": 0})
    assert (
        "the licence ran out" in evocade("run", config, "--out", "run", *options, status=1).stderr
    )
    assert evocade.json("inspect", "run")["generations"] == 3
    evocade("resume", "run")
    evocade("run", echo(), "--out", "sound", *options)
    resumed, sound = (
        [row | {"seconds": 0} for row in history(evocade.folder / name)]
        for name in ("run", "sound")
    )
    assert resumed == sound


def test_a_crash_on_a_worker_names_the_plugin(evocade, echo):
    with evocade.start("run", echo(fault="segfault"), "--out", "run", ranks=2) as process:
        assert "echo.so crashed with a segmentation fault" in process.communicate(timeout=60)[1]
    assert process.returncode == 1


@pytest.mark.parametrize("fault", ["nan input", "infinite reward"])
def test_values_that_are_not_finite_rank_last_and_are_logged(evocade, echo, fault):
    summary = evocade.json("run", echo(fault=fault), "--out", "run")
    assert 15 < summary["test_score"] <= 20
    assert int(history(evocade.folder / "run")[0]["non_finite"]) > 0
    assert (evocade.folder / "run/failures/gen-000001.jsonl").exists()


def test_an_agent_that_fails_in_an_early_round_is_logged(evocade, echo):
    racing = sets({"evaluation.rounds": 3, "stop.generations": 1})
    evocade("run", echo(fault="nan input"), "--out", "run", *racing)
    failed = int(history(evocade.folder / "run")[0]["non_finite"])
    lines = (evocade.folder / "run/failures/gen-000001.jsonl").read_text().splitlines()
    assert len({json.loads(line)["candidate"] for line in lines}) == min(failed, 16) > 8


def test_a_rounding_mode_that_a_plugin_sets_is_put_back(evocade, echo):
    plain = evocade.json("run", echo(), "--out", "plain")
    changed = evocade("run", echo(fault="rounding at the start"), "--out", "changed")
    assert "the usual mode is back" in changed.stderr
    networks = [
        json.loads((evocade.folder / name / "champion.json").read_text())["network"]
        for name in ("plain", "changed")
    ]
    assert plain["generations"] == 4
    assert networks[0] == networks[1]


def test_a_moved_plugin_goes_on_and_a_changed_one_only_on_request(evocade, echo):
    config, folder, longer = echo(), evocade.folder, sets({"stop.generations": 8})
    straight = evocade.json("run", config, "--out", "straight", *longer)
    evocade("run", config, "--out", "run")
    (folder / "echo.so").rename(folder / "moved.so")
    assert "echo.so" in evocade("resume", "run", *longer, status=2).stderr
    evocade("resume", "run", *sets({"game.plugin": "moved.so", "stop.generations": 6}))

    build_plugin(USER_CODE / "plugin.c", folder / "moved.so", "-DINPUTS=2")
    accept = [*longer, "--accept-changed-game"]
    assert "other inputs" in evocade("resume", "run", *accept, status=2).stderr
    build_plugin(USER_CODE / "plugin.c", folder / "moved.so", "-O2")
    assert "moved.so has changed" in evocade("resume", "run", *longer, status=2).stderr
    assert evocade.json("resume", "run", *accept)["state_hash"] == straight["state_hash"]
    changes = json.loads((folder / "run/result.json").read_text())["changes"]
    assert {"game.plugin", "the plugin's hash"} <= {change["key"] for change in changes}


def test_a_host_program_trains_many_times_and_all_ranks_get_one_answer(tmp_path):
    host = build(
        USER_CODE / "host.c", tmp_path / "host", f"-L{BUILD}", f"-Wl,-rpath,{BUILD}", "-levocade"
    )
    hashes = set()
    for ranks in (0, 3):
        folder = tmp_path / str(ranks)
        folder.mkdir()
        lines = Evocade(folder, host)(ranks=ranks).stdout.splitlines()
        assert len(lines) == 5 * max(ranks, 1)
        assert len(set(lines)) == 5
        got = {what: (int(status), words) for what, status, words in (x.split("|") for x in lines)}
        assert got["straight"] == got["resumed"] == (0, got["resumed"][1])
        assert got["paused"][0] == 75
        assert got["failed"][0] == 1
        assert "the licence ran out" in got["failed"][1]
        assert got["gameless"][0] == 2
        assert "came from a program" in got["gameless"][1]
        hashes.add(got["straight"][1])
    assert len(hashes) == 1


def test_the_library_exports_what_its_headers_declare_and_no_more():
    listing = subprocess.check_output(
        ["nm", "-D", "--defined-only", BUILD / "libevocade.so"], text=True
    )
    headers = "".join(path.read_text() for path in (ROOT / "include/evocade").glob("*.h"))
    declared = set(re.findall(r"^EVO_API [^(;]*?(\w+)[(;]", headers, re.MULTILINE))
    users_tables = {"evocade_plugin", "evocade_game"}
    assert {line.split()[-1] for line in listing.splitlines()} == declared - users_tables
