"""Masks and several choices, on a game that ends the run at the first illegal action."""

import ctypes
import json
import subprocess
import sys

import numpy as np
import onnxruntime
import pytest
from gymnasium.spaces import Box, Discrete, MultiDiscrete, Tuple
from harness import Evocade, available_isas, history
from package import import_evocade
from user_code import USER_CODE, build, build_plugin

package = import_evocade()

GAMES = {  # the actions or options, and whether they are masked
    "masked": (5, True),
    "choices": ([3, 4, 2], False),
    "masked-choices": ([3, 4, 2], True),
    "mixed": ([3, 0, 2], True),
}
PLANNING = {"horizon": 2, "population": 16, "generations": 4}
LEARNING = {"hidden": [24], "updates_per_generation": 100}
METHODS = {  # and their generations
    "neat": ({"population": 100}, 150),
    "ga": ({"hidden": [], "population": 100}, 150),
    "es": ({"hidden": [], "initial_scale": 0.01}, 150),
    "cmaes": ({"hidden": []}, 300),
    "nsga2": ({"hidden": [], "population": 100}, 200),
    "dqn": (LEARNING | {"warmup_steps": 0, "epsilon_steps": 2000, "gamma": 0.5}, 200),
    "distill": (LEARNING | PLANNING | {"temperature": 0.005}, 10),
}


class Game:
    def __init__(self, folder, shape, masked, kind="plugin"):
        self.evocade, self.shape, self.masked = Evocade(folder), shape, masked
        self.options = shape if isinstance(shape, list) else [shape]
        self.outputs = sum(n or 1 for n in self.options)
        self.inputs = self.outputs + masked * sum(self.options)
        macros = {"OPTIONS" if shape is self.options else "ACTIONS": str(self.options)[1:-1]}
        macros |= {"MASKED": int(masked), "INPUTS": self.inputs, "OUTPUTS": self.outputs}
        source = folder / "cues.c"
        defines = "".join(f"#define {name} {value}\n" for name, value in macros.items())
        source.write_text(defines + (USER_CODE / "cues.c").read_text())
        file = build_plugin(source, folder / "cues.so") if kind == "plugin" else source
        self.section = {kind: str(file)}

    def config(self, method, generations=None, **more):
        settings, enough = METHODS.get(method, (PLANNING, 1))
        return self.evocade.config(
            {
                "game": self.section,
                "method": {"name": method} | settings | more,
                "evaluation": {"episodes": 8, "validation_episodes": 20, "test_episodes": 200},
                "stop": {"generations": generations or enough},
            }
        )

    def legal(self, observation):
        """The legal options of each control."""
        mask = iter(observation[self.outputs :])
        for count in self.options:
            allowed = [n for n in range(count) if not self.masked or next(mask) > 0.5]
            yield allowed or list(range(count))

    def decide(self, observation, outputs):
        action, first = [], 0
        for count, legal in zip(self.options, self.legal(observation), strict=True):
            own = outputs[first:]
            action.append(max(legal, key=own.__getitem__) if count else np.clip(own[0], -1, 1))
            first += count or 1
        return action

    def env(self):
        return package.GameEnv("plugin", **self.section)


@pytest.fixture(scope="module", params=GAMES)
def game(request, tmp_path_factory):
    return Game(tmp_path_factory.mktemp(request.param), *GAMES[request.param])


def test_every_method_is_tried(evocade):
    listed = {method["name"] for method in evocade.json("list")["methods"]}
    assert listed == {*METHODS, "planner", "own"}


@pytest.mark.parametrize("method", METHODS)
def test_every_method_learns_and_stays_legal(game, method):
    arguments = "run", game.config(method), "--out", method
    if 0 in game.options and method in ("dqn", "distill"):
        assert "controls are continuous" in game.evocade(*arguments, status=2).stderr
        return
    summary = game.evocade.json(*arguments)
    print(summary["test_score"], summary["baselines"])
    assert summary["test_score"] > 0.9
    assert game.evocade.json("eval", method)["mean"] == summary["test_score"]


class Sampler:
    def __init__(self, dimensions):
        self.random, self.mean = np.random.default_rng(1), np.zeros(dimensions)

    def ask(self):
        self.asked = self.mean + self.random.normal(size=(60, len(self.mean))) / 2
        return self.asked

    def tell(self, scores):
        self.mean = self.asked[np.argsort(scores)[-15:]].mean(axis=0)


def test_a_users_own_method_learns(game):
    method = Sampler((1 + game.inputs) * game.outputs)
    config = json.loads(game.config("es", 100).read_text()) | {"method": {"hidden": []}}
    summary = package.run(config, method=method, out=game.evocade.folder / "own")
    assert summary["test_score"] > 0.85


@pytest.mark.parametrize("more", [{}, {"search": "cmaes"}, {"search": "nsga2"}, {"hold": 2}])
def test_the_planner_stays_legal(game, more):
    config = game.config("planner", generations=1, **more)
    assert game.evocade.json("eval", config)["mean"] > (0.5 if "hold" in more else 0.85)


@pytest.mark.parametrize("method", ["neat", "es", "dqn", "distill"])
def test_one_answer(tmp_path, method):
    game = Game(tmp_path, *GAMES["masked-choices"])
    config = game.config(method, 4)
    game.evocade("run", config, "--out", "resumed", "--set", "stop.generations=2")
    runs = [game.evocade.json("resume", "resumed", "--set", "stop.generations=4")]
    runs += [game.evocade.json("run", config, "--out", f"on-{n}", ranks=n) for n in (1, 3)]
    runs += [game.evocade.json("run", config, "--out", x, "--isa", x) for x in available_isas()]
    assert len({json.dumps([run["state_hash"], run["baselines"]]) for run in runs}) == 1


def test_a_source_game_plays_as_its_plugin(tmp_path):
    scores = []
    for kind in ("plugin", "source"):
        game = Game(tmp_path, *GAMES["masked-choices"], kind)
        for method in ("es", "dqn", "distill"):
            summary = game.evocade.json("run", game.config(method, 3), "--out", kind + method)
            scores.append((summary["test_score"], summary["baselines"]))
    assert scores[:3] == scores[3:]


DOORS = """
#include <evocade/plugin.h>
typedef struct { uint64_t seed; int shut; } doors;
static void deal(doors *game, float *mask) {
    game->shut = (int)(evo_roll(&game->seed) * 3);
    for (int i = 0; i < 3; i++) mask[i] = i != game->shut;
}
static void reset(const evo_setup *setup, void *state, uint64_t seed, evo_turn *turn) {
    ((doors *)state)->seed = seed;
    deal(state, turn->observation);
}
static void step(const evo_setup *setup, void *state, const float *action, evo_turn *turn) {
    turn->reward = *action == ((doors *)state)->shut ? 1000 : *action;
    deal(state, turn->observation);
}
const evo_plugin evocade_plugin = {EVO_PLUGIN_ABI, "doors", {.inputs = 3, .actions = 3},
    sizeof(doors), 10, reset, step, .copyable = true, .masked = true};
"""


@pytest.mark.parametrize("method", ["ga", "dqn", "distill"])
def test_a_vectorised_game_that_pays_for_illegal_actions_gets_none(evocade, method):
    (evocade.folder / "doors.c").write_text(DOORS)
    settings = {"name": method} | METHODS[method][0]
    config = {"game": {"source": "doors.c"}, "method": settings, "stop": {"generations": 3}}
    assert evocade.json("check", evocade.config(config))["compiled"]["vectorised"]
    summary = evocade.json("run", "config.json", "--out", "run")
    scores = [float(row["best"]) for row in history(evocade.folder / "run")]
    scores += [score["max"] for score in (summary["test"], *summary["baselines"].values())]
    assert 10 < max(scores) <= 20


def exported_c(game, run):
    folder = game.evocade.folder
    game.evocade("export", run, "--out", f"{run}.c", "--name", "pilot")
    strict = "-shared", "-fPIC", "-std=c99", "-pedantic"
    pilot = ctypes.CDLL(build(folder / f"{run}.c", folder / f"{run}.so", *strict))
    pilot.pilot_act.restype = ctypes.POINTER(ctypes.c_float)
    assert pilot.pilot_self_test() == 0
    subprocess.run(["c++", "-x", "c++", "-fsyntax-only", folder / f"{run}.c"], check=True)
    state, action = (ctypes.c_float * 4096)(), (ctypes.c_float * len(game.options))()

    def act(observation):
        outputs = pilot.pilot_act(state, observation.ctypes, action)
        return list(action), outputs[: game.outputs]

    return act


@pytest.mark.parametrize("method", ["neat", "ga"])
def test_every_export_takes_the_largest_legal_output(game, method):
    run, folder = f"exported-{method}", game.evocade.folder
    game.evocade("run", game.config(method, 3), "--out", run)
    game.evocade("export", run, "--out", "agent.json")
    agent, in_c = package.load(folder / "agent.json"), exported_c(game, run)
    saved = json.loads((folder / run / "champion.json").read_text())
    assert agent.description == saved and saved["format_version"] == 2
    agent.export_onnx(folder / "agent.onnx")

    random = np.random.default_rng(1)
    observations = random.normal(size=(500, game.inputs)).astype(np.float32)
    flags = observations[:, game.outputs :]  # some choices have no legal option
    flags[:] = random.choice([0, 1, 0.5, 0.51, np.nan, -np.inf], flags.shape)
    session = onnxruntime.InferenceSession(folder / "agent.onnx")
    in_onnx = zip(*session.run(None, {"observation": observations}), strict=True)
    for observation, (onnx_action, onnx_outputs) in zip(observations, in_onnx, strict=True):
        action, outputs = in_c(observation)
        assert action == game.decide(observation, outputs) == list(np.ravel(agent(observation)))
        assert list(np.ravel(onnx_action)) == game.decide(observation, onnx_outputs)

    names = saved["outputs"]
    assert len(set(names)) == game.outputs
    game.evocade("export", run, "--out", "agent.dot")
    dot = (folder / "agent.dot").read_text()
    assert all(f'"{name}"' in dot for name in names)


def test_gymnasiums_view(game):
    env = game.env()
    spaces = {
        "5": Discrete(5),
        "[3, 4, 2]": MultiDiscrete([3, 4, 2]),
        "[3, 0, 2]": Tuple([Discrete(3), Box(-1, 1, ()), Discrete(2)]),
    }
    assert env.action_space == spaces[str(game.shape)]
    env.action_space.seed(1)
    for seed in range(40):
        observation, _ = env.reset(seed=seed)
        legal = list(game.legal(observation))
        pairs = list(zip(game.options, legal, strict=True))
        assert list(env.action_masks()) == [n in own for count, own in pairs for n in range(count)]
        assert env.plan() in env.action_space
        action = env.action_space.sample()
        if all(not own or x in own for x, own in zip(np.ravel(action), legal, strict=True)):
            env.step(action)
        else:
            with pytest.raises(package.BadInput, match="the mask forbids"):
                env.step(action)
    for wrong in (0.5, -1, game.options[0], np.nan):
        with pytest.raises(package.BadInput, match="whole number"):
            env.step([wrong] + [0] * (len(game.options) - 1))


def test_other_options_are_another_game(tmp_path):
    game = Game(tmp_path, [3, 4, 2], True)
    config, evocade = game.config("ga", 1), game.evocade
    choices = {"options": [3, 4, 2], "masked": True}
    assert evocade.json("check", config)["choices"] == choices
    assert "its inputs 9 to 17" in evocade("check", config).stderr
    evocade("run", config, "--out", "run")
    assert choices.items() <= evocade.json("inspect", "run").items()
    assert "options      3 4 2\n" in evocade("inspect", "run").stdout
    Game(tmp_path, [4, 3, 2], True)
    more = "--accept-changed-game", "--set", "stop.generations=2"
    assert "other inputs, actions" in evocade("resume", "run", *more, status=2).stderr


COMMAND = """
import random, sys
print(sys.argv[1], flush=True)
for line in sys.stdin:
    word, *numbers = line.split()
    if word == "reset":
        chance, answer = random.Random(int(numbers[0])), []
    else:
        assert int(numbers[0]) in legal and -2 <= float(numbers[1]) <= 2
        answer = [int(numbers[0]), int(chance.random() < 0.2)]
    legal = chance.sample(range(3), 2)
    print(*answer, *(int(n in legal) for n in range(3)), flush=True)
"""


def command(evocade, description):
    (evocade.folder / "game.py").write_text(COMMAND)
    return evocade.config(
        {
            "game": {"command": [sys.executable, "game.py", json.dumps(description)], "retries": 0},
            "method": {"name": "ga", "population": 10, "hidden": []},
            "evaluation": {"episodes": 2, "validation_episodes": 5, "test_episodes": 50},
            "stop": {"generations": 3},
        }
    )


def test_a_command_describes_its_options_and_mask(evocade):
    controls = [{"name": "gear", "options": 3}, {"name": "steer", "low": -2, "high": 2}]
    config = command(evocade, {"inputs": 3, "controls": controls, "masked": True})
    done = evocade("run", config, "--out", "run")
    assert "failed" not in done.stderr
    agent = json.loads((evocade.folder / "run/champion.json").read_text())
    assert agent["controls"] == controls and agent["masked"]
    assert agent["outputs"] == ["gear = 0", "gear = 1", "gear = 2", "steer"]


@pytest.mark.parametrize(
    "description, words",
    [
        ({"controls": [{"options": 2}, {"options": 1}]}, "options of its control 1 is 1"),
        ({"controls": [{"options": -3}]}, "options of its control 0 is -3"),
        ({"controls": [{"options": 2.5}]}, "a whole number"),
        ({"controls": [{"options": 2**31 - 1}] * 2}, "must be 2 to 1024"),
        ({"controls": [{"options": 1024}, {}]}, "need 1025 outputs"),
        ({"controls": [{"options": 2}], "actions": 2}, "both actions and options"),
        ({"controls": [{"options": 2}] * 2, "masked": True}, "its 4 options, but has only 3"),
        ({"actions": 4, "masked": True}, "its 4 actions, but has only 3"),
        ({"controls": 2, "masked": True}, "neither actions nor options"),
        ({"actions": 2, "masked": 1}, "true or false"),
    ],
)
def test_a_bad_description_is_refused(evocade, description, words):
    config = command(evocade, {"inputs": 3} | description)
    assert words in evocade("check", config, status=2).stderr
