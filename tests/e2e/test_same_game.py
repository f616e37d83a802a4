"""What counts as the same game, for resume, eval, watch, report and start_from."""

import importlib
import shutil
import sys
from pathlib import Path

import gymnasium
import pytest
from environments import Echo
from gymnasium.spaces import Box
from harness import sets
from package import import_evocade
from user_code import EXAMPLES, bandit, build_plugin

package = import_evocade()
pytestmark = pytest.mark.usefixtures("in_own_folder")
wrappers = gymnasium.wrappers

ACCEPT = "--accept-changed-game"


def train(env, generations, out="run", method=None, **options):
    config = {
        "game": {"max_steps": 20},
        "method": {"name": "cmaes", "hidden": [], "population": 12} | (method or {}),
        "evaluation": {"episodes": 2, "validation_episodes": 8, "test_episodes": 50},
        "stop": {"generations": generations},
    }
    return package.run(config, env, out=out, resume=True, progress=False, **options)


@pytest.mark.parametrize("more", [0, 50], ids=["finished", "extended"])
def test_a_change_in_what_a_command_imports_is_noticed_and_the_champion_validated_again(
    evocade, more
):
    evocade("run", bandit(evocade, "[1000, 0][action]"), "--out=run")
    evocade("export", "run", "--out=agent.json")
    bandit(evocade, "[0, 10][action]")
    for agent in "run", "run/checkpoints/gen-000010.h5":
        assert "same seeds and actions" in evocade.json("eval", agent)["game_changed"]
    longer = sets({"stop.generations": 10 + more})
    assert "has changed" in evocade("resume", "run", *longer, status=2).stderr
    resumed = evocade.json("resume", "run", *longer, ACCEPT)
    assert resumed["validation"] == resumed["test_score"] == (10 if more else resumed["validation"])
    assert "game_changed" not in evocade.json("eval", "run")
    assert "game_changed" in evocade.json("eval", "agent.json")
    evocade("resume", "run", *sets({"stop.generations": 11 + more}))


def test_a_command_may_move_but_not_get_other_arguments(evocade):
    config, folder = bandit(evocade, "action * (seed % 7)"), evocade.folder
    straight = evocade.json("run", config, "--out=straight")
    evocade("run", config, "--out=run", "--set=stop.generations=4")
    (folder / "elsewhere").mkdir()
    shutil.move(folder / "rules.py", folder / "elsewhere")
    shutil.move(folder / "bandit.py", folder / "elsewhere/game.py")
    command = [sys.executable, "-B", "elsewhere/game.py"]
    harder = sets({"game.command": [*command, "--level=2"], "stop.generations": 10})
    assert "--level=2" in evocade("resume", "run", *harder, status=2).stderr
    resumed = evocade.json(
        "resume", "run", *sets({"game.command": command, "stop.generations": 10})
    )
    assert resumed["state_hash"] == straight["state_hash"]


def test_every_command_that_plays_says_that_a_plugin_was_rebuilt(evocade):
    source, config = EXAMPLES / "lander/lander.c", EXAMPLES / "lander/lander.json"
    build_plugin(source, evocade.folder / "lander.so")
    evocade("run", config, "--out=run", "--set=stop.generations=2")
    evocade("export", "run", "--out=agent.json")
    commands = [
        ["eval", "run"],
        ["eval", "agent.json"],
        ["watch", "run", "--svg=film.svg"],
        ["report", "run"],
        ["run", config, *sets({"method.start_from": "run", "stop.generations": 1})],
    ]
    assert not any("has changed" in evocade(*command).stderr for command in commands)
    build_plugin(source, evocade.folder / "lander.so", "-O2")
    assert all("has changed" in evocade(*command).stderr for command in commands)


def pendulum(**keywords):
    return gymnasium.make("Pendulum-v1", **keywords)


class Sized(Echo):
    def __init__(self, unseen_size=3):
        super().__init__()
        self._unseen_size = unseen_size


@pytest.mark.parametrize(
    ("before", "after", "words"),
    [
        (lambda: pendulum(g=2), lambda: pendulum(g=20), "keywords.g from 2 to 20"),
        (pendulum, lambda: pendulum(max_episode_steps=9000), "max_episode_steps"),
        (pendulum, lambda: wrappers.ClipReward(pendulum(), -1000, 0), "ClipReward"),
        (Sized, lambda: Sized(4), "unseen_size"),
        (Echo, lambda: Echo(Box(-2, 2, (3,))), "observation_space"),
        (
            lambda: wrappers.TransformReward(Echo(), lambda reward: reward * 2),
            lambda: wrappers.TransformReward(Echo(), lambda reward: reward + 2),
            "same seeds and actions",
        ),
    ],
)
def test_another_environment_is_refused_by_what_differs(before, after, words):
    train(before, 1)
    for generations in 1, 2:
        with pytest.raises(package.BadInput, match=words):
            train(after, generations)
    assert train(after, 2, accept_changed_game=True)["generations"] == 2


def test_what_an_agent_cannot_notice_is_the_same_environment():
    train(pendulum, 1)
    assert (
        train(
            lambda: wrappers.RecordEpisodeStatistics(pendulum(g=10.0, render_mode="rgb_array")), 2
        )["generations"]
        == 2
    )


def test_a_change_in_an_environments_code_is_noticed_but_not_one_in_its_comments(monkeypatch):
    def load(bonus, remark):
        Path("mine.py").write_text(
            f"""from environments import Echo
def rare(steps):
    return {bonus} * (steps > 1000)  # {remark}
class Mine(Echo):
    def step(self, action):
        "{remark}"
        seen, reward, *rest = super().step(action)
        return seen, reward + rare(self.steps), *rest
"""
        )
        sys.modules.pop("mine", None)
        return importlib.import_module("mine").Mine

    monkeypatch.syspath_prepend(Path.cwd())
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    train(load(1, "first"), 1)
    train(load(1, "other words"), 2)
    with pytest.raises(package.BadInput, match="environment.code"):
        train(load(22, "first"), 3)
