"""Evocade within a user's program, shell or pool: it starts, stops and does no harm."""

import json
import multiprocessing
import os
import pickle
import shlex
import signal
import sys
from pathlib import Path

import gymnasium
import h5py
import numpy as np
import pytest
from environments import Echo
from harness import BUILD, PROGRAM, Evocade, sets
from package import VARIABLES, import_evocade
from survival import checkpoints, running, small_run, wait_until
from user_code import USER_CODE, bandit, build_plugin

package = import_evocade()
pytestmark = pytest.mark.usefixtures("in_own_folder")

CONFIG = {
    "method": {"name": "ga", "population": 8},
    "evaluation": {"validation_episodes": 2, "test_episodes": 2},
    "stop": {"generations": 3},
}


def python(tmp_path, text):
    imports = "import evocade, multiprocessing, os, pathlib, subprocess, time\n"
    imports += "from environments import Echo\n"
    (tmp_path / "host.py").write_text(f"{imports}CONFIG = {CONFIG}\n{text}\n")
    return Evocade(tmp_path, sys.executable)


def test_a_host_with_its_own_hdf5_is_unharmed(tmp_path):
    build_plugin(USER_CODE / "plugin.c", tmp_path / "echo.so")
    Evocade(tmp_path)("run", Evocade(tmp_path).config(small_run(1)), "--out=other")
    whole = checkpoints(Path("other"))[0].read_bytes()
    Path("damaged.h5").write_bytes(whole[:300] + bytes(3000) + whole[3300:])
    assert Evocade(tmp_path, BUILD / "tests/hdf5_host")().stderr == ""
    with h5py.File("own.h5") as own:
        assert list(own) == [f"generation {n}" for n in range(2, 6)]
    assert not list(tmp_path.rglob("*.damaged"))


def test_a_checkpoint_that_is_open_for_writing_is_not_called_damaged(evocade):
    evocade("run", evocade.config(small_run(3)), "--out=run")
    with h5py.File(checkpoints(Path("run"))[-1], "r+"):
        words = evocade("resume", "run", "--set=stop.generations=4", status=2).stderr
    assert "open for writing" in words and "damaged" not in words
    assert "damaged" not in evocade("resume", "run", "--set=stop.generations=4").stderr


def test_the_shell_of_an_interactive_step_runs_it_alone(evocade):
    step = {"SLURM_STEP_NUM_TASKS": "2", "SLURM_PROCID": "0", "SLURM_PTY_PORT": "1"}
    config = evocade.config(small_run(2))
    assert evocade.json("run", config, env=step)["ranks"] == 1
    assert evocade.json("run", config, env=step, ranks=2)["ranks"] == 2


def test_a_ranks_child_runs_alone_and_a_wrapped_rank_does_not(evocade, tmp_path):
    config = evocade.config(small_run(2))
    wrapped = Evocade(tmp_path, "sh")(
        "-c", f"{PROGRAM} run {config} --out=run --json; exit", ranks=2
    )
    summary = json.loads(wrapped.stdout)
    assert summary["ranks"] == 2
    host = python(
        tmp_path,
        f"""def train():
    assert evocade.run(CONFIG, Echo, out="forked", progress=False)["ranks"] == 1
if evocade.rank() == 1:
    subprocess.run("{PROGRAM} eval run --json; exit", shell=True, check=True)
    child = multiprocessing.get_context("fork").Process(target=train)
    child.start()
    child.join()
    assert child.exitcode == 0""",
    )
    assert (
        json.loads(host("host.py", ranks=2, env=VARIABLES).stdout)["mean"] == summary["test_score"]
    )


@pytest.mark.parametrize("closed", ["2>&-", "<&- 2>&-"])
def test_it_runs_with_standard_error_closed(evocade, tmp_path, closed):
    host = python(
        tmp_path,
        """def progress(at):
    import ctypes
    ctypes.CDLL(None).dprintf(2, b"as a library in C would")
evocade.run(CONFIG, Echo, out="python", progress=progress)
evocade.run(CONFIG, Echo, out="printed")""",
    )
    for command in (
        [PROGRAM, "run", evocade.config(small_run(3)), "--out=run"],
        [host.program, "host.py"],
    ):
        Evocade(tmp_path, "sh")("-c", f"{shlex.join(map(str, command))} {closed}", env=VARIABLES)
    assert len(list(tmp_path.glob("*/result.json"))) == 3


def stop_at_once(out):
    return package.run(CONFIG, Echo, out=out, progress=lambda _: True)


def test_a_stop_is_an_ordinary_exception_that_crosses_a_pool():
    assert not issubclass(package.Stopped, SystemExit | package.Error)
    with (
        multiprocessing.get_context("spawn").Pool(1) as pool,
        pytest.raises(package.Stopped) as stop,
    ):
        pool.map_async(stop_at_once, ["run"]).get(60)
    assert pickle.loads(pickle.dumps(stop.value)).summary["folder"] == "run"


def test_a_pool_can_end_a_worker_that_trains(tmp_path):
    host = python(
        tmp_path,
        """def train(out):
    evocade.run(CONFIG | {"stop": {"generations": 10**9}}, Echo, out=out, progress=False)
with multiprocessing.get_context("fork").Pool(1) as pool:
    pool.map_async(train, ["run", "next"], chunksize=1)
    while not list(pathlib.Path().glob("run/checkpoints/*.h5")):
        time.sleep(0.01)""",
    )
    host("host.py", env=VARIABLES)
    assert not Path("next").exists() and not Path("run/.lock").exists()


@pytest.mark.parametrize("answer", [1, "logged", [0.5], np.ones(2)])
def test_only_true_from_progress_stops_a_run(answer):
    assert package.run(CONFIG, Echo, progress=lambda _: answer)["generations"] == 3


HANGING = """def hang(result):
    begun = pathlib.Path("run/champion.json").exists()
    if begun and os.environ.get("OMPI_COMM_WORLD_RANK") != "0":
        pathlib.Path("hung").touch()
        {how}
    time.sleep(0.001)
    return result
settings = {{"stop.generations": 1000, "evaluation.timeout": {timeout}}}
try:
    evocade.run(CONFIG, lambda: Echo(fault=hang), out="run", settings=settings)
finally:
    print("the script went on", flush=True)"""


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
@pytest.mark.parametrize("how", ["time.sleep(1000)", "while True: pass"])
def test_a_signal_stops_a_hung_environment(tmp_path, how, number):
    with running(
        python(tmp_path, HANGING.format(how=how, timeout=None)), "host.py", env=VARIABLES
    ) as process:
        wait_until(Path("hung").exists)
        process.send_signal(number)
        printed, words = process.communicate(timeout=60)
    assert process.returncode == 75 and "went on" in printed and "Traceback" not in words


@pytest.mark.parametrize("ranks", [0, 2])
def test_the_timeout_ends_a_hung_environment_on_any_rank_and_says_where(tmp_path, ranks):
    done = python(tmp_path, HANGING.format(how="time.sleep(1000)", timeout=0.5))(
        "host.py", ranks=ranks, env=VARIABLES, status=1
    )
    assert "within evaluation.timeout" in done.stderr and "in hang" in done.stderr
    assert "went on" in done.stdout


def test_the_timeout_ends_an_environment_that_hangs_outside_python(tmp_path):
    host = python(
        tmp_path, HANGING.format(how="sum(__import__('itertools').repeat(0))", timeout=0.5)
    )
    assert "within evaluation.timeout" in host("host.py", env=VARIABLES, status=1).stderr


def test_a_process_that_an_environment_forks_has_neither_handlers_nor_lock(tmp_path):
    host = python(
        tmp_path,
        """def fork(at):
    if at.generations == 2:
        process = multiprocessing.get_context("fork").Process
        ended, left = (process(target=time.sleep, args=[60]) for _ in range(2))
        ended.start()
        ended.terminate()
        ended.join()
        os.close(1)
        left.start()
        pathlib.Path("left").write_text(f"{ended.exitcode} {left.pid}")
        os._exit(9)
os.close(2)
evocade.run(CONFIG, Echo, out="run", progress=fork)""",
    )
    host("host.py", env=VARIABLES, status=9)
    ending, left = map(int, Path("left").read_text().split())
    try:
        assert ending == -signal.SIGTERM
        assert package.run(CONFIG, Echo, out="run", resume=True)["generations"] == 3
    finally:
        os.kill(left, signal.SIGKILL)


@pytest.mark.parametrize(
    ("game", "method"),
    [
        ({"name": "cartpole"}, {"name": "dqn", "warmup_steps": 0, "prioritized": True}),
        ({"name": "dino", "max_steps": 40}, {"name": "distill"}),
    ],
)
def test_a_stop_cuts_learning_short_and_leaves_no_trace(evocade, game, method):
    few = {"episodes": 4, "validation_episodes": 2, "test_episodes": 2}
    sections = {"game": game, "evaluation": few, "checkpoint": {"every": 0}}
    endless = evocade.config(
        sections | {"method": method | {"updates_per_generation": 10**6, "batch": 4096}}
    )
    assert evocade.json("run", endless, "--time-limit=0.5", status=75)["generations"] == 0

    # Nearly all of this run's time is learning, and its replay memory wraps.
    config = evocade.config(
        sections | {"method": method | {"updates_per_generation": 2000, "batch": 64, "replay": 250}}
    )
    stopped = evocade.json(
        "run", config, "--out=run", *sets({"stop.generations": 10**6}), "--time-limit=1", status=75
    )
    straight = evocade.json("run", config, *sets({"stop.generations": stopped["generations"]}))
    assert stopped["state_hash"] == straight["state_hash"]


class OldStep(Echo):
    def step(self, action):
        return super().step(action)[:4]


class OldReset(Echo):
    def reset(self):
        return super().reset()[0]


OldClass = type("Env", (), {"__module__": "gym.core"})
gymnasium.register("OldClass-v0", lambda: OldClass())


@pytest.mark.parametrize(
    ("env", "words"),
    [
        (OldStep, "old gym"),
        (OldReset, "old gym"),
        (OldClass, "old gym"),
        ("OldClass-v0", "old gym"),
        ("no_such_module:Game-v0", "No module named 'no_such_module'.*install it"),
        (lambda: __import__("no_such_module"), "No module named 'no_such_module'.*install it"),
        (lambda: Echo(fault=lambda result: (0.0, *result[1:])), "has 1 numbers, but must have 3"),
        (
            lambda: Echo(fault=lambda result: (result[0], np.ones(2), *result[2:])),
            "must be one number",
        ),
    ],
)
def test_an_environment_that_cannot_work_is_bad_input_with_the_cure(env, words):
    with pytest.raises(package.BadInput, match=words):
        package.run(CONFIG, env, out="run")
    assert not Path("run").exists()


def test_a_reward_and_an_ending_may_be_arrays_of_one():
    def in_arrays(result):
        return result[0], *(np.array([x]) for x in result[1:4]), result[4]

    plain, boxed = (package.run(CONFIG, lambda f=f: Echo(fault=f)) for f in (None, in_arrays))
    assert plain["state_hash"] == boxed["state_hash"]


def test_a_games_names_stay_text(evocade):
    name = "\x1b]0;owned\x07\u009b2J"
    game = {"name": name, "objectives": ["t", "T", "t", name]}
    more = f"GAME = {game!r}\nOBJECTIVES = [1, 2, 3, 4]"
    config = bandit(evocade, "action", more, 2)
    commands = [
        ["run", config, "--out=run"],
        ["check", config],
        ["inspect", "run"],
        ["eval", "run"],
        ["report", "run"],
    ]
    shown = [evocade(*command) for command in commands]
    shown += [evocade("watch", "run", "--svg=a.svg", status=2), evocade("play", "run", status=2)]
    assert not [done for done in shown if set(done.stdout + done.stderr) & set("\x1b\x07\x9b")]
    assert all("owned" in done.stderr and "command" not in done.stderr for done in shown[-2:])
    assert evocade.json("eval", "run")["objectives"] == {"t": 1, "T": 2, "t (2)": 3, name: 4}


def test_a_neat_python_configuration_is_named(evocade):
    Path("config-feedforward").write_text("#--- parameters ---#\n\n[NEAT]\npop_size = 150\n")
    assert "neat-python" in evocade("run", "config-feedforward", status=2).stderr
