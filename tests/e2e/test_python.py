"""The Python package: training on Gymnasium, agents, and ask and tell."""

import ctypes
import json
import locale
import os
import pickle
import re
import signal
import subprocess
import sys

import gymnasium
import numpy as np
import pytest
from environments import SPACES, Echo, play
from gymnasium.spaces import Box, Discrete, Text
from harness import CONFIGS, ROOT, Evocade, sets
from package import VARIABLES, import_evocade
from survival import newest_generation, running, wait_until

evocade = import_evocade()
pytestmark = pytest.mark.usefixtures("in_own_folder")


def brief(generations=3, **method):
    return {
        "method": method or {"name": "cmaes", "hidden": [], "population": 12},
        "evaluation": {"episodes": 2, "validation_episodes": 4, "test_episodes": 5},
        "stop": {"generations": generations},
        "checkpoint": {"every": 0},
    }


def test_the_structures_mirror_the_headers(tmp_path):
    module = evocade._library
    claims = []
    for kind in vars(module).values():
        if isinstance(kind, type) and issubclass(kind, ctypes.Structure):
            name = "evo" + re.sub("[A-Z]", r"_\g<0>", kind.__name__).lower()
            claims.append(f"sizeof({name}) == {ctypes.sizeof(kind)}")
            for field, _ in kind._fields_:
                claims.append(f"offsetof({name}, {field}) == {getattr(kind, field).offset}")
    claims += [
        f"EVO_{x} == {getattr(module, x)}"
        for x in ("PLUGIN_ABI", "BAD_INPUT", "STOPPED", "MAX_ENVS")
    ]
    assert len(claims) > 80
    lines = ["#include <evocade/evocade.h>", *(f'_Static_assert({x}, "{x}");' for x in claims)]
    (tmp_path / "claims.c").write_text("\n".join(lines))
    subprocess.run(["cc", "-fsyntax-only", f"-I{ROOT}/include", "claims.c"], check=True)


def test_without_env_it_gives_the_programs_answer(tmp_path, capsys):
    config, settings = CONFIGS / "cartpole-cmaes.json", {"stop.generations": 3, "seed": 5}
    ours = evocade.run(config, settings=settings)
    theirs = Evocade(tmp_path).json("run", config, *sets(settings))
    assert (ours["state_hash"], ours["test_score"]) == (theirs["state_hash"], theirs["test_score"])
    assert "Finished after 3 generations" in capsys.readouterr().err


def test_cartpole_is_solved_as_gymnasium_judges_it():
    config = brief() | {"stop": {"score": 500, "generations": 40}}
    assert evocade.run(config, env="CartPole-v1", out="run")["stop_reason"] == "score"
    agent, env = pickle.loads(pickle.dumps(evocade.load("run"))), gymnasium.make("CartPole-v1")
    assert np.mean([play(env, agent, seed)[0] for seed in range(10)]) > 400
    with pytest.raises(evocade.BadInput, match="has 1 numbers, but must have 4"):
        agent(0.5)


@pytest.mark.parametrize("case", SPACES)
def test_awkward_spaces_are_learnt_and_the_loaded_agent_knows_them(case):
    observations, actions, best = SPACES[case]
    env = Echo(observations, actions)
    evocade.run(brief(20), env=lambda: env, out="run")
    assert env.closed
    agent = evocade.load("run")
    assert np.mean([play(env, agent, seed)[0] for seed in range(200)]) > 0.6 * best


@pytest.mark.parametrize("method", ["neat", "ga", "es", "dqn"])
def test_every_method_trains_and_resumes_to_one_answer(method):
    size = {"updates_per_generation": 20, "warmup_steps": 0} if method == "dqn" else {}
    config = brief(4, name=method, **size or {"population": 10})
    straight = evocade.run(config, env=Echo)
    with pytest.raises(evocade.Stopped) as stop:
        evocade.run(config, env=Echo, out="run", progress=lambda at: at.generations == 2)
    assert (stop.value.code, stop.value.summary["generations"]) == (75, 2)
    assert evocade.resume("run", env=Echo)["state_hash"] == straight["state_hash"]


def test_a_resume_needs_the_same_environment():
    evocade.run(brief(), env=Echo, out="run")
    for env, words in (None, "Python script"), ("CartPole-v1", "Echo"):
        with pytest.raises(evocade.BadInput, match=words):
            evocade.resume("run", env=env, settings={"stop.generations": 5})


@pytest.mark.parametrize(
    ("name", "stem"),
    [("Echo", "Echo-cmaes"), ("../ALE/Pong v5", "ALE-Pong-v5-cmaes"), ("迷路", "cmaes")],
)
def test_a_run_is_named_after_its_environment(tmp_path, name, stem):
    folder = evocade.run(brief(1), env=type(name, (Echo,), {}))["folder"]
    assert re.fullmatch(rf"runs/{stem}-\d{{8}}-\d{{6}}", folder)
    assert Evocade(tmp_path).json("inspect", "runs/latest")["game"] == name


def test_advice_names_no_flag_or_command_of_the_program(caplog):
    evocade.run(brief(), env=Echo, out="run")
    evocade.resume("run", env=Echo)
    assert "has already finished" in caplog.text
    messages = [caplog.text]
    for call in [
        lambda: evocade.run(brief(), env=Echo, out="run"),
        lambda: evocade.run(brief(), env=Echo, settings={"stop.generations": -1}),
        lambda: evocade.run(brief(), env=Echo, settings={"stop.generations.x": 1}),
        lambda: evocade.run(brief() | {"game": 1}, env=Echo),
        lambda: evocade.run({"game": {"name": "galaga"}, "method": {"name": "planner"}}),
        lambda: evocade.load(CONFIGS / "cartpole-cmaes.json"),
    ]:
        with pytest.raises(evocade.BadInput) as error:
            call()
        messages.append(str(error.value))
    assert not [message for message in messages if " --" in message or "`evocade" in message]


@pytest.mark.parametrize("settings", [{}, {"game.settings.scale": False}])
def test_a_new_run_takes_its_inputs_as_they_are(settings):
    evocade.run(brief(), env=lambda: Echo(Box(0, 50, (1,))), out="run", settings=settings)
    assert evocade.load("run").description["inputs"] == ["observation[0]"]


@pytest.mark.parametrize(
    ("env", "words"),
    [
        ("NoSuchThing-v0", "cannot make NoSuchThing-v0"),
        (Echo(), "a function that returns"),
        (lambda: Echo(actions=Discrete(10**12)), "must have 1 to 1024"),
        (lambda: Echo(actions=Text(2)), "TransformAction"),
        (lambda: Echo(actions=Box(-np.inf, np.inf, (1,))), "have bounds"),
        (lambda: Echo(actions=Box(0, 5, (1,), np.int64)), "must hold floats"),
    ],
)
def test_what_cannot_be_trained_is_refused(env, words):
    with pytest.raises(evocade.BadInput, match=words):
        evocade.run(brief(), env=env, out="run")
    assert not os.path.exists("run")


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        (lambda _: 1 / 0, "ZeroDivisionError"),
        (lambda _: sys.exit(3), "SystemExit: 3"),
        (lambda result: result[:3], "not enough values"),
    ],
)
def test_an_exception_arrives_with_its_traceback(fault, words):
    with pytest.raises(evocade.Error, match=rf"(?s)reset\(seed=\d+\).*Traceback.*{words}") as error:
        evocade.run(brief(), env=lambda: Echo(fault=fault))
    assert error.value.__cause__.__traceback__


def test_an_exception_in_a_progress_function_stops_the_run_whole():
    with pytest.raises(ZeroDivisionError):
        evocade.run(brief(), env=Echo, out="run", progress=lambda at: 0 / (at.generations - 2))
    assert evocade.resume("run", env=Echo)["generations"] == 3


def script(tmp_path, env="Echo", generations=10**6):
    (tmp_path / "train.py").write_text(
        f"""import evocade, os, sys
from environments import Echo
def fail_on_rank_1(result):
    assert os.environ["OMPI_COMM_WORLD_RANK"] != "1", "a worker's own trouble"
    return result
config = {brief(generations) | {"checkpoint": {"every": 1}}}
summary = evocade.run(config, env={env}, out="run", resume=True)
sys.stdout.write(f"{{evocade.rank()}} {{summary['state_hash']}}\\n")
"""
    )
    return Evocade(tmp_path, sys.executable)


@pytest.mark.parametrize(("ranks", "number"), [(0, signal.SIGINT), (3, signal.SIGUSR1)])
def test_a_script_stops_on_a_signal_and_goes_on_to_one_answer(tmp_path, ranks, number):
    with running(script(tmp_path), "train.py", ranks=ranks, env=VARIABLES) as process:
        wait_until(lambda: newest_generation(tmp_path / "run") > 1)
        process.send_signal(number)
        _, words = process.communicate(timeout=120)
    assert process.returncode == 75 and "Traceback" not in words
    assert words.count("Training in") == words.count("can be resumed") == 1

    generations = newest_generation(tmp_path / "run") + 3
    printed = script(tmp_path, generations=generations)("train.py", ranks=2, env=VARIABLES).stdout
    straight = evocade.run(brief(generations), env=Echo)["state_hash"]
    assert sorted(printed.splitlines()) == [f"0 {straight}", f"1 {straight}"]
    assert json.loads((tmp_path / "run/result.json").read_text())["ranks"] == 2


def test_a_workers_exception_ends_the_job_with_its_traceback(tmp_path):
    python = script(tmp_path, env="lambda: Echo(fault=fail_on_rank_1)")
    words = python("train.py", ranks=2, env=VARIABLES, status=1).stderr
    assert "in fail_on_rank_1" in words and "AssertionError: a worker's own trouble" in words


def test_a_scripts_time_limit_is_read_as_the_programs_is():
    from evocade._script import _seconds

    times = {"90": 90, "1.5H": 5400, "2:03": 123, "1:02:03": 3723, "2-00": 172800}
    times |= {"1-12:30": 131400, "1-00:00:05": 86405}
    assert {text: _seconds(text) for text in times} == times


def test_ask_and_tell_find_a_maximum_within_bounds():
    evolver = evocade.Evolver("cmaes", 3, low=-1, high=[1, 1, 0.25])
    for _ in range(150):
        points = evolver.ask()
        evolver.tell(-((points - 0.5) ** 2).sum(axis=1))
    assert points[0] == pytest.approx([0.5, 0.5, 0.25], abs=1e-3)
    with pytest.raises(evocade.Error):
        evolver.tell([0.0])
    with pytest.raises(evocade.BadInput, match="shape"):
        evolver.tell(evolver.ask())


def test_ask_and_tell_find_a_front():
    evolver = evocade.Evolver({"name": "nsga2", "population": 40}, 1, low=-9, high=9, objectives=2)
    for _ in range(30):
        x = evolver.ask()
        evolver.tell(-np.hstack([x**2, (x - 2) ** 2]))
    assert np.quantile(x, [0.1, 0.9]) == pytest.approx([0.2, 1.8], abs=0.4)


def test_a_command_game_is_played_under_a_locale_with_decimal_commas(tmp_path, monkeypatch):
    (tmp_path / "source").write_text(
        'LC_NUMERIC\ndecimal_point ","\nthousands_sep ""\ngrouping -1\nEND LC_NUMERIC\n'
    )
    characters = "".join(f"<U{n:04X}> \\x{n:02x}\n" for n in range(128))
    (tmp_path / "charmap").write_text(f"<code_set_name> ASCII\nCHARMAP\n{characters}END CHARMAP\n")
    # It exits 1 for the categories that are left out.
    subprocess.run(["localedef", "-c", "-f", "./charmap", "-i", "./source", "./comma"], check=False)
    monkeypatch.setenv("LOCPATH", str(tmp_path))
    mirror = """echo '{"inputs": 1, "controls": 1}'
        while read -r verb x; do [ "$verb" = reset ] && echo 0.25 || echo 0.5 0 "$x"; done"""
    locale.setlocale(locale.LC_NUMERIC, "comma")
    try:
        assert locale.localeconv()["decimal_point"] == ","
        env = evocade.GameEnv("command", command=["sh", "-c", mirror])
        assert env.reset()[0] == [0.25]
        assert env.step([0.75])[:2] == ([0.75], 0.5)
    finally:
        locale.setlocale(locale.LC_NUMERIC, "C")
