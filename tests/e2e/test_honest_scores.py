"""Failed episodes, games that do not repeat themselves, and the steps that a run reports."""

import json
import random
import sys
import time

import gymnasium
import numpy as np
import pytest
from environments import Echo, play
from harness import Evocade, history, sets
from package import VARIABLES, import_evocade
from user_code import USER_CODE, bandit, build_plugin

package = import_evocade()
pytestmark = pytest.mark.usefixtures("in_own_folder")

GAMBLE = "[10, 100 if seed % 10 < 2 else 'nan'][action]"
GA = {"name": "ga", "population": 12, "hidden": []}


def brief(generations, **sections):
    return {
        "method": GA,
        "evaluation": {"test_episodes": 10},
        "stop": {"generations": generations},
    } | sections


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_fewer_failures_win_validation(evocade, seed):
    summary = evocade.json("run", bandit(evocade, GAMBLE, generations=30), f"--set=seed={seed}")
    assert (
        summary["test_score"],
        summary["test"]["failed_episodes"],
        summary["validation_failures"],
    ) == (10, 0, 0)
    assert summary["baselines"]["random"]["failed_episodes"] > 20


def test_a_failed_episode_counts_as_the_worst_of_all_and_is_shown_beside_each_score(evocade):
    # Every candidate is the bold agent, so it is champion for want of another.
    evocade("run", bandit(evocade, "action"), "--out=bold")
    frozen = {
        "name": "es",
        "start_from": "bold",
        "sigma": 1e-9,
        "learning_rate": 0,
        "population": 4,
    }
    config = bandit(evocade, GAMBLE, method=frozen, stop={"generations": 3, "score": 90})
    printed = evocade("run", config, "--out=run").stdout
    result = json.loads((evocade.folder / "run/result.json").read_text())
    failed = result["test_scores"].count(None)
    assert (
        result["test"]["failed_episodes"] == failed > 50 and result["stop_reason"] == "generations"
    )
    assert result["test_score"] == pytest.approx((10 * failed + 100 * (100 - failed)) / 100)
    assert result["test"]["min"] == 10 and result["test"]["ci95"] > 5
    assert result["validation"] == pytest.approx(100 - 9 * result["validation_failures"])
    assert (
        int(history(evocade.folder / "run")[-1]["validation_failures"])
        == result["validation_failures"]
        > 0
    )

    again = evocade.json("eval", "run")
    assert (again["mean"], again["failed_episodes"]) == (result["test_score"], failed)
    inspected = [evocade("inspect", *runs).stdout for runs in (["run"], ["run", "bold"])]
    for text in printed, evocade("eval", "run").stdout, *inspected:
        assert f"{failed} of 100 failed" in text
    assert all(f"({result['validation_failures']} failed)" in text for text in inspected)


def hashes_of(evocade, config):
    """Alone, on three ranks, and resumed."""
    evocade("run", config, "--out=halves", *sets({"stop.generations": 2}))
    summaries = [
        evocade.json("run", config, "--out=alone"),
        evocade.json("run", config, "--out=spread", ranks=3),
        evocade.json("run", config, "--out=halves", "--resume"),
    ]
    assert all(summary["repeatable"] for summary in summaries)
    assert evocade.json("eval", "alone")["mean"] == summaries[0]["test_score"]
    return {(summary["state_hash"], summary["test_score"]) for summary in summaries}


def test_a_command_that_remembers_is_started_again_for_each_episode(evocade):
    few = {"validation_episodes": 2, "test_episodes": 2}
    config = bandit(
        evocade,
        "action + next(played)",
        "import itertools\nplayed = itertools.count()",
        3,
        method=GA | {"population": 4},
        evaluation=few,
    )
    assert evocade.json("check", config)["trial"]["fresh"]
    assert [score for _, score in hashes_of(evocade, config)] == [1]


@pytest.mark.parametrize("fault", ["leftover", "global"])
def test_a_plugin_that_keeps_something_between_episodes_gives_one_answer(evocade, fault):
    build_plugin(USER_CODE / "plugin.c", evocade.folder / "echo.so")
    config = evocade.config(brief(4, game={"plugin": "echo.so", "settings": {"fault": fault}}))
    assert len(hashes_of(evocade, config)) == 1
    evocade("check", config, "--set=game.fresh=true")


@pytest.mark.parametrize("pay", ["random.random()", "FIXED"], ids=["in each step", "in each copy"])
def test_a_game_that_never_repeats_is_reported(evocade, pay):
    config = bandit(evocade, pay, "import random\nFIXED = random.random()", 2)
    assert "but its game is not repeatable" in evocade("check", config).stderr
    assert "the game is not repeatable" in evocade("run", config, "--out=run").stdout
    for command in "inspect", "eval", "resume":
        assert evocade.json(command, "run")["repeatable"] is False
    assert evocade.json("resume", "run", "--set=stop.generations=3")["repeatable"] is False


@pytest.mark.parametrize("command", ["run", "check"])
def test_only_a_game_with_one_episode_is_deterministic(evocade, command):
    claim = 'GAME = {"deterministic": True}'
    assert (
        "calls itself deterministic"
        in evocade(command, bandit(evocade, "seed % 2", claim), status=2).stderr
    )
    assert not (evocade.folder / "runs").exists()
    evocade(command, bandit(evocade, "action", claim))


class Curriculum(Echo):
    """Each perfect episode doubles the rewards of the next ones. Random play has none."""

    level = 1

    def step(self, action):
        self.right = (self.right if self.steps else 0) + (action == self.side)
        side, (observation, _, *rest) = self.side, super().step(action)
        reward = self.level * float(action == side)
        self.level += self.right == 10
        return observation, reward, *rest


def test_what_only_good_play_leaves_behind_is_found_by_the_test():
    summary = package.run(brief(40), Curriculum, out="run", progress=False)
    assert summary["validation"] > 20 and summary["repeatable"] is False
    assert 8 < summary["test_score"] <= 10
    sound = package.run(brief(40, game={"fresh": True}), Curriculum, progress=False)
    assert sound["repeatable"] and sound["validation"] <= 10


def test_an_environment_that_draws_its_own_level_is_not_repeatable():
    def make():
        level = random.random()
        return gymnasium.wrappers.TransformReward(Echo(), lambda reward: reward + level)

    assert package.run(brief(1), make, progress=False)["repeatable"] is False


@pytest.mark.parametrize("stop", [{"generations": 20}, {"total_steps": 7000}])
def test_total_steps_are_those_played_and_the_replay_check_adds_under_2_percent(stop):
    class Counted(Echo):
        def step(self, action):
            time.sleep(0.001 if len(steps) < 200 else 0)  # slow, for as long as the check looks
            steps.append(1)
            return super().step(action)

    steps = []
    config = brief(0, stop=stop, evaluation={"episodes": 1, "test_episodes": 10})
    summary = package.run(config, Counted, out="run", progress=False)
    rows = history("run")
    assert int(rows[-1]["total_steps"]) == summary["total_steps"] > 2 * summary["steps"]
    assert summary["stop_reason"] in stop and int(rows[-2]["total_steps"]) < 7000
    tested, last_validation = 3 * 10 * 10, 2 * 10 * 10
    assert 0 < len(steps) - summary["total_steps"] - tested <= last_validation + 0.02 * len(steps)


TASKS = ["CartPole-v1", "Pendulum-v1", "BipedalWalker-v3", "Hopper-v5", "HalfCheetah-v5"]
FEW = {"episodes": 1, "validation_episodes": 2, "test_episodes": 24}
SCRIPT = """import json, sys
import evocade
from test_honest_scores import FEW, brief, maker
task, wrapped, out, generations = sys.argv[1:]
config = brief(int(generations), evaluation=FEW)
summary = evocade.run(config, maker(task, wrapped == "True"), out=out, resume=True, progress=False)
if evocade.rank() == 0:
    print(json.dumps(summary))
"""


def maker(task, wrapped):
    def make():
        env = gymnasium.make(task, max_episode_steps=100)
        wrappers = gymnasium.wrappers
        return wrappers.NormalizeReward(wrappers.NormalizeObservation(env)) if wrapped else env

    return make


@pytest.mark.parametrize("wrapped", [False, True], ids=["plain", "normalised"])
@pytest.mark.parametrize("task", TASKS)
def test_gymnasiums_tasks_give_one_answer_and_the_saved_agents_score(tmp_path, task, wrapped):
    def train(out, generations):
        config = brief(generations, evaluation=FEW)
        return package.run(config, make, out=out, resume=True, progress=False)

    make = maker(task, wrapped)
    (tmp_path / "train.py").write_text(SCRIPT)
    python = Evocade(tmp_path, sys.executable)
    spread = json.loads(
        python("train.py", task, wrapped, "spread", 4, ranks=3, env=VARIABLES).stdout
    )
    train("halves", 2)
    summaries = [train("alone", 4), spread, train("halves", 4)]
    assert len({(x["state_hash"], x["test_score"], x["total_steps"]) for x in summaries}) == 1
    assert all(summary["repeatable"] for summary in summaries)

    agent, test = package.load("alone"), summaries[0]["test"]
    judged = np.array([play(make(), agent, seed)[0] for seed in range(24)])
    interval = 2.07 * judged.std(ddof=1) / np.sqrt(len(judged))
    assert abs(judged.mean() - test["mean"]) <= test["ci95"] + interval
