"""Configurations that name a Gymnasium id, under the program that pip installs."""

import base64
import ctypes
import json
import re
import signal
import sys
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from environments import Painter, play
from harness import ROOT, Evocade, history, path_with, sets
from package import VARIABLES, import_evocade
from PIL import Image
from survival import newest_generation, running, wait_until

package = import_evocade()
pytestmark = pytest.mark.usefixtures("in_own_folder")

PAINTER = "environments:Painter-v0"


@pytest.fixture
def program(tmp_path):
    variables = " ".join(f"{key}='{value}'" for key, value in VARIABLES.items())
    main = "import evocade_program; evocade_program.main()"
    path_with(tmp_path, evocade=f"{variables} exec '{sys.executable}' -c '{main}' \"$@\"")
    return Evocade(tmp_path, tmp_path / "stand-ins/evocade")


def config(name, generations=3, **settings):
    return {
        "game": {"gymnasium": name, "settings": settings},
        "method": {"name": "ga", "hidden": [], "population": 8},
        "evaluation": {"validation_episodes": 2, "test_episodes": 4},
        "stop": {"generations": generations},
    }


def train(*arguments, **settings):
    return package.run(config(*arguments, **settings), out="run", progress=False)


def report_of(program, *runs):
    page = Path(program.json("report", *runs)["file"]).read_text()
    return json.loads(re.search(r'id="data">(.*?)</script>', page)[1])["runs"]


def test_one_answer_on_three_ranks_through_a_resume_and_in_python(program):
    taxi = config("Taxi-v4", 4, max_episode_steps=30)
    straight = package.run(taxi, progress=False)
    program("run", program.config(taxi), "--out=run", "--set=stop.generations=2")
    resumed = program.json("resume", "run", "--set=stop.generations=4", ranks=3)
    assert (resumed["state_hash"], resumed["ranks"]) == (straight["state_hash"], 3)
    assert resumed["test_score"] >= -30  # an illegal action costs 10
    assert program.json("eval", "run")["mean"] == resumed["test_score"]


def test_keywords_reach_the_environment_and_a_branch_may_change_them(program, evocade):
    lake = {"desc": ["SGF"], "is_slippery": False, "map_name": None}
    assert train("FrozenLake-v1", **lake)["test_score"] == 1
    for name in "inspect", "export":  # neither needs the game
        evocade(name, "run", *["--out=agent.json"] * (name == "export"))
    assert play(gymnasium.make("FrozenLake-v1", **lake), package.load("agent.json"), 0)[0] == 1
    change = sets({"game.settings.desc": ["SHG"], "stop.generations": 4})
    assert "cannot change game.settings.desc" in program("resume", "run", *change, status=2).stderr
    assert program.json("resume", "run", "--out=branch", *change)["test_score"] == 0


def test_check_takes_an_environment_that_needs_new_copies(program):
    lander = program.config(config("LunarLander-v3"))
    assert program.json("check", lander)["trial"]["repeatable"]


def test_the_c_program_names_the_cure_and_still_reports(evocade):
    assert "pip install" in evocade("run", evocade.config(config("Taxi-v4")), status=2).stderr
    train("CartPole-v1")
    assert "pip install" in report_of(evocade, "run")[0]["replay_error"]


@pytest.mark.parametrize(
    ("game", "words"),
    [
        ({"gymnasium": "Nothing-v0"}, "cannot make Nothing-v0"),
        ({"gymnasium": "nowhere:Thing-v0"}, "PYTHONPATH"),
        ({"gymnasium": 3}, "game.gymnasium .* a Gymnasium id"),
        ({"gymnasium": "CartPole-v1", "settings": []}, "game.settings .* an object"),
        ({"gymnasium": "CartPole-v1", "settings": {"gravty": 1}}, "keyword argument 'gravty'"),
    ],
)
def test_a_bad_section_is_refused(game, words):
    with pytest.raises(package.BadInput, match=words):
        package.run(config("") | {"game": game})
    assert not Path("runs").exists()


def test_an_id_and_an_env_are_one_too_many():
    with pytest.raises(package.BadInput, match="game.gymnasium must be empty"):
        package.run(config("CartPole-v1"), env=Painter)


def test_games_that_are_open_at_once_have_their_own_environments():
    games = [package.Evaluator(config(PAINTER, pay=pay)["game"]) for pay in (1, 3)]
    weights = np.random.default_rng(1).normal(size=(8, games[0].dimensions))
    assert [max(game.evaluate(weights)) for game in games] == [5, 15]

    game, lib = package._env_game.open_game(Painter), package._library
    handles, turn, action = [ctypes.c_void_p(), ctypes.c_void_p()], lib.Turn(), ctypes.c_float()
    for handle in handles:
        lib.check(lib.library.evo_env_open(None, ctypes.byref(game.table), ctypes.byref(handle)))
        lib.check(lib.library.evo_env_reset(handle, ctypes.c_uint64(), ctypes.byref(turn)))
    for step in range(5):
        for handle in handles:
            lib.check(lib.library.evo_env_step(handle, ctypes.byref(action), ctypes.byref(turn)))
            assert turn.terminated == (step == 4)
    for handle in handles:
        lib.library.evo_env_close(handle)


def test_a_hang_is_interrupted_and_a_signal_stops_the_run(program):
    hung = program.config(config(PAINTER, fault="hang"), "hung.json")
    words = program("run", hung, "--set=evaluation.timeout=0.3", status=1).stderr
    assert "evaluation.timeout" in words and "time.sleep" in words
    endless = program.config(config(PAINTER, 10**6))
    with running(program, "run", endless, "--out=run", "--json") as process:
        wait_until(lambda: newest_generation(program.folder / "run") > 1)
        process.send_signal(signal.SIGINT)
        answer, _ = process.communicate(timeout=60)
    assert process.returncode == 75 and json.loads(answer)["folder"] == "run"


def test_the_video_of_a_scripts_run_shows_its_episode(program):
    settings = {key: value for key, value in config("").items() if key != "game"}
    package.run(settings, env="CartPole-v1", out="run", progress=False)
    watched = program.json("watch", "run", "--episode=1", "--steps=6")
    assert (watched["file"], watched["steps"]) == ("run/episode-1.gif", 6)
    with Image.open(watched["file"]) as video:
        env = gymnasium.make("CartPole-v1", render_mode="rgb_array")
        env.reset(seed=1)
        expected = Image.fromarray(env.render()).resize(video.size)
        difference = np.array(video.convert("RGB"), float) - expected
        assert video.n_frames > 1 and np.abs(difference).mean() < 3 < np.std(expected)


def test_a_long_episode_is_cut_to_size_and_keeps_its_end(program):
    train(PAINTER, 1, steps=60)
    (run,) = report_of(program, "run")
    Path("video.gif").write_bytes(base64.b64decode(run["video"]["url"].partition(",")[2]))
    assert 10**6 < Path("video.gif").stat().st_size <= 3_600_000 and run["video"]["steps"] == 60
    with Image.open("video.gif") as video:
        assert 10 < video.n_frames < 60
        video.seek(video.n_frames - 1)
        last = np.random.default_rng(0).integers(0, 256, (300, 300, 3), np.uint8)
        assert np.abs(np.array(video.convert("RGB"), float) - last).mean() < 25  # 85 for another


def test_an_environment_that_cannot_render_does_not_fail_the_report(program):
    train(PAINTER, fault="render")
    assert "cannot render: AssertionError: no <b>" in program("watch", "run", status=2).stderr
    for cost in 1, 2:  # a second try at OpenGL would abort
        hopper = config("Hopper-v5", 1, ctrl_cost_weight=cost, max_episode_steps=3)
        package.run(hopper, out=f"hopper{cost}", progress=False)
    env = {"MUJOCO_GL": "glfw", "DISPLAY": "", "WAYLAND_DISPLAY": ""}
    program("report", "run", "hopper1", "hopper2", env=env)
    assert Path("report.html").read_text().count('"replay_error":"the environment cannot') == 3


def test_the_local_job_script_takes_the_program_that_pip_installs(program):
    env = {"PATH": path_with(program.folder), "EVOCADE_RANKS": "2"}
    job = Evocade(program.folder, ROOT / "jobs/local.sh")
    job(program.config(config(PAINTER)), "--out=run", env=env)
    assert "data:image/gif" in Path("run/report.html").read_text()


def test_progress_has_every_column_of_the_history():
    seen = []
    neat = config("CartPole-v1") | {"method": {"name": "neat", "population": 20}}
    package.run(neat, out="run", progress=seen.append)
    for at, row in zip(seen[1:], history("run"), strict=True):
        assert list(at.columns) == list(row) and at.species_sizes == row.pop("species_sizes")
        expected = {key: float(value or "nan") for key, value in row.items()}
        found = {key: getattr(at, key) for key in row}
        assert found == pytest.approx(expected, abs=1e-6, nan_ok=True)
    assert not hasattr(seen[0], "sigma")
