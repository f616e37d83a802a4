"""Command games, sound and fragile."""

import json
import signal
import time

import pytest
from harness import sets
from user_code import EXAMPLES, USER_CODE, build


@pytest.fixture(scope="module")
def simulator(tmp_path_factory):
    return build(USER_CODE / "simulator.c", tmp_path_factory.mktemp("simulator") / "echo")


def configure(evocade, *command, generations=5, **game):
    return evocade.config(
        {
            "game": {"command": [str(word) for word in command], **game},
            "method": {"name": "neat", "population": 40},
            "evaluation": {"test_episodes": 20},
            "stop": {"generations": generations},
            "checkpoint": {"every": 10},
        }
    )


def troubles(evocade):
    log = evocade.folder / "troubles.log"
    return [line.split()[0] for line in log.read_text().splitlines()] if log.exists() else []


def champion(evocade, run):
    return json.loads((evocade.folder / run / "champion.json").read_text())["network"]


def test_crashes_and_hangs_change_nothing_but_the_time(evocade, simulator):
    options = {"generations": 25, "retries": 5}
    sound = evocade.json("run", configure(evocade, simulator, **options), "--out", "sound")
    config = configure(evocade, simulator, "crash=0.01", "hang=0.001", **options)
    impatient = sets({"evaluation.timeout": 0.3})
    fragile = evocade.json("run", config, "--out", "fragile", *impatient, ranks=3)
    assert troubles(evocade).count("crash") >= 10
    assert "hang" in troubles(evocade)
    assert (fragile["steps"], fragile["test"]) == (sound["steps"], sound["test"])
    assert champion(evocade, "fragile") == champion(evocade, "sound")
    assert sound["test_score"] > 5.5
    assert evocade.json("inspect", "sound")["game"] == sound["game"] == "echo"


def test_a_seed_that_always_fails_scores_worst_and_is_logged(evocade, simulator):
    config = configure(
        evocade, simulator, "bad_seeds=0.1", generations=12, retries=1, max_failures=20
    )
    notices = evocade("run", config, "--out", "run").stderr
    assert "failed 2 times, and scores worst: echo exited with status 3" in notices
    logs = sorted((evocade.folder / "run/failures").iterdir())
    lines = [json.loads(line) for log in logs for line in log.read_text().splitlines()]
    assert max(len(log.read_text().splitlines()) for log in logs) == 16  # a whole generation failed
    assert all(f"seed {seed} failed" in notices for line in lines for seed in line["seeds"])
    agent = evocade.config(lines[0], "agent.json")
    assert evocade.json("eval", agent)["episodes"] == 20


@pytest.mark.parametrize(
    ("trouble", "timeout", "words"),
    [
        ("crash=1", 60, "exited with status 3. It said: the solver diverged"),
        ("hang=1", 0.1, "gave no answer within evaluation.timeout"),
    ],
)
def test_too_many_failures_stop_the_run_with_the_cause(evocade, simulator, trouble, timeout, words):
    config = configure(evocade, simulator, trouble, max_failures=2, retries=0)
    error = evocade.json("run", config, *sets({"evaluation.timeout": timeout}), ranks=2, status=1)[
        "error"
    ]
    assert "game.max_failures" in error
    assert words in error


def test_a_signal_ends_the_wait_for_a_hung_simulator(evocade, simulator):
    with evocade.start("run", configure(evocade, simulator, "hang=1"), "--json") as process:
        while not troubles(evocade) and process.poll() is None:
            time.sleep(0.05)
        process.send_signal(signal.SIGINT)
        summary = json.loads(process.communicate(timeout=60)[0])
    assert (process.returncode, summary["stop_reason"]) == (75, "signal")


def test_the_time_limit_ends_the_wait_for_a_hung_simulator(evocade, simulator):
    config = configure(evocade, simulator, "hang=1")
    summary = evocade.json(
        "run", config, "--time-limit", 1, "--set", "evaluation.timeout=1e6", status=75
    )
    assert summary["stop_reason"] == "time-limit"


def test_a_child_sees_none_of_the_launchers_variables(evocade, simulator):
    script = f"env > env-$EVOCADE_RANK; exec {simulator}"
    evocade("run", configure(evocade, "sh", "-c", script), ranks=2, env={"LICENCE": "mine"})
    for rank in (0, 1):
        variables = (evocade.folder / f"env-{rank}").read_text().splitlines()
        assert "LICENCE=mine" in variables
        assert not [line for line in variables if line.startswith(("OMPI_", "PMI"))]


def test_a_run_goes_on_from_another_folder_with_more_patience(evocade, simulator):
    (evocade.folder / "echo").symlink_to(simulator)
    straight = evocade.json("run", configure(evocade, "./echo"), "--out", "straight")
    evocade("run", configure(evocade, "./echo", generations=2), "--out", "run")
    evocade.folder /= "run"
    changes = sets({"stop.generations": 5, "evaluation.timeout": 900, "game.retries": 7})
    assert evocade.json("resume", ".", *changes)["state_hash"] == straight["state_hash"]


@pytest.mark.parametrize("command", [["./game", "notes.log"], ["sh", "-e", "game.sh", "notes.log"]])
def test_a_changed_program_goes_on_only_on_request(evocade, simulator, command):
    program = evocade.folder / command[-2]
    program.write_text(f'#!/bin/sh\necho started >> "$1"\nexec {simulator}\n')
    program.chmod(0o755)
    evocade("run", configure(evocade, *command, generations=1), "--out", "run")
    evocade("resume", "run", *sets({"stop.generations": 2}))
    program.write_text(program.read_text() + "# mended\n")
    longer = sets({"stop.generations": 3})
    assert "has changed" in evocade("resume", "run", *longer, status=2).stderr
    evocade("resume", "run", *longer, "--accept-changed-game")
    changes = json.loads((evocade.folder / "run/result.json").read_text())["changes"]
    assert [change["key"] for change in changes].count("the program's hash") == 1


def test_a_run_that_has_no_hash_of_its_program_goes_on(evocade, simulator):
    """As those of version 0.1.0 have none."""
    config = configure(evocade, "sh", "game.sh", generations=1)
    elsewhere = evocade.folder / "bin"
    elsewhere.mkdir()
    (elsewhere / "sh").symlink_to(simulator)
    evocade("run", config, "--out", "run", env={"PATH": str(elsewhere)})
    (evocade.folder / "game.sh").write_text(f"exec {simulator}")
    resumed = evocade("resume", "run", *sets({"stop.generations": 2}))
    assert "program's hash" not in resumed.stderr


GREET = """echo '{"inputs": 2, "actions": 2}'; """


@pytest.mark.parametrize(
    ("command", "words"),
    [
        (["./missing"], "cannot run ./missing: No such file"),
        ([], "must be a list of texts"),
        (["sh", "-c", "echo no display >&2; exit 1"], "status 1. It said: no display"),
        (["echo", '{"inputs": 2, "action": 2}'], 'did you mean "actions"'),
        (["echo", '{"inputs": 0, "actions": 2}'], "it has 0 inputs"),
        (["sh", "-c", GREET + "while read -r x; do echo 1; done"], "but 2 numbers were due"),
        (["sh", "-c", GREET + "while read -r x; do echo 1 nan; done"], "an input that is NaN"),
        (["sh", "-c", GREET + "read -r x; kill -SEGV $$"], "Segmentation fault"),
        (["sh", "-c", GREET + "cat /dev/zero"], "a line of over 4 MiB"),
    ],
)
def test_check_names_what_is_wrong_with_a_simulator(evocade, command, words):
    assert words in evocade("check", configure(evocade, *command), status=2).stderr


def test_check_projects_the_episodes_that_the_run_then_plays(evocade, simulator):
    config = configure(evocade, simulator, "sleep=0.000001", "steps=1")
    trial = evocade.json("check", config)["trial"]
    (evocade.folder / "sleeps.log").unlink()
    evocade("run", config)
    played = len((evocade.folder / "sleeps.log").read_text().splitlines())
    assert trial["core_hours"] * 3600 / trial["seconds_per_episode"] == pytest.approx(
        played, rel=0.1
    )


def test_the_example_learns(evocade):
    changes = sets({"game.folder": str(EXAMPLES / "simulator"), "stop.generations": 6})
    fewer = sets({"evaluation.test_episodes": 10, "evaluation.validation_episodes": 2})
    summary = evocade.json("run", EXAMPLES / "simulator/thermostat.json", *changes, *fewer)
    assert summary["test_score"] > -50 > summary["baselines"]["idle"]["mean"]
