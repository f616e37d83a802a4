"""Nested spaces, masks and images, against plain Gymnasium loops."""

import importlib
import re
from functools import partial

import gymnasium
import numpy as np
import onnx
import onnxruntime
import pytest
from environments import Strict, play
from gymnasium.spaces import Box, Dict, Discrete, MultiBinary, MultiDiscrete, Text, Tuple
from package import import_evocade

evocade = import_evocade()
pytestmark = pytest.mark.usefixtures("in_own_folder")


class Screen(Box):
    def sample(self):  # Box's own is far slower
        return self.np_random.integers(0, 256, self.shape, np.uint8)


SCREEN = Screen(0, 255, (210, 160, 3), np.uint8)
GRID = MultiDiscrete([[2, 3], [4, 2]], np.int8, start=[[0, -1], [5, 0]])
NESTED = Dict({'a "b"].0': Tuple([Discrete(3, start=-1), Box(-1, 1, (2,))]), "é": GRID})
MIXED = Dict(aim=Box(-2, 2, ()), keys=MultiBinary(2), rest=NESTED)
MADE_UP = {
    "arrays": (GRID, GRID),
    "bits": (MultiBinary((2, 2)), MultiBinary(3)),
    "boxes": (Tuple([Box(-1, 1, (2,))]), Tuple([Box(0, 1, (2,)), Box(-3, 0, (1, 2))])),
    "nested": (MIXED, MIXED),
    "mask in info": (MIXED, MIXED, "info"),
    "mask by method": (Box(-1, 1, (2,)), GRID, "method"),
    "mask observed": (NESTED, Discrete(5, start=2), "observation"),
    "screen": (SCREEN, Discrete(4)),
    "ragged frames": (Dict(frames=Box(-1, 1, (2, 97, 101)), lives=Discrete(2)), GRID, "info"),
}
ENVS = {name: partial(Strict, *arguments) for name, arguments in MADE_UP.items()}
ENVS |= {x: partial(gymnasium.make, x) for x in ("Blackjack-v1", "Taxi-v4", "FrozenLake-v1")}


def train(env, name="ga", **method):
    config = {
        "method": {"name": name} | (method or {"population": 6, "hidden": []}),
        "evaluation": {"validation_episodes": 2, "test_episodes": 6},
        "stop": {"generations": 2},
    }
    return evocade.run(config, env, out="run", progress=False)


class Seeds(gymnasium.Wrapper):
    def __init__(self, env, seeds):
        super().__init__(env)
        self.seeds = seeds

    def reset(self, *, seed=None, options=None):
        self.seeds.append(seed)
        return self.env.reset(seed=seed)


def value_of(formula, **values):
    """A name is Python, but for the places in tuples."""
    code = re.sub(r'("(?:[^"\\]|\\.)*")|\.(\d+)', lambda m: m[1] or f"[{m[2]}]", formula)
    return eval(code.replace("[]", "[()]"), {"mean": np.mean}, values)


@pytest.mark.parametrize("case", ENVS)
def test_the_agent_and_its_onnx_model_act_as_in_training(case):
    train(ENVS[case])
    agent, env, seeds, steps = evocade.load("run"), ENVS[case](), [], []
    assert agent.takes_mask == bool(re.search("mask in|mask by|ragged|Taxi", case))
    with evocade.Evaluator(env=lambda: Seeds(ENVS[case](), seeds)) as evaluator:
        (score,) = evaluator.evaluate([agent], episodes=4)
    scores = [play(env, agent, seed, steps)[0] for seed in seeds[-4:]]
    assert score == pytest.approx(np.mean(scores), abs=1e-5)

    agent.export_onnx("agent.onnx")
    onnx.checker.check_model("agent.onnx", full_check=True)
    session = onnxruntime.InferenceSession("agent.onnx")
    steps = steps[:: len(steps) // 10 + 1]
    feed = {
        port.name: np.array(
            [value_of(port.name, **step) for step in steps],
            np.int64 if "int" in port.type else np.float32,
        )
        for port in session.get_inputs()
    }
    *actions, outputs = session.run(None, feed)
    for port, rows in zip(session.get_outputs(), actions, strict=False):
        expected = np.array([value_of(port.name, **step) for step in steps])
        assert rows.shape == expected.shape and (rows.dtype.kind == "f") == (
            expected.dtype.kind == "f"
        )
        np.testing.assert_allclose(rows, expected, atol=1e-4)

    # Each input is what its name says.
    network = agent.description["network"]
    inputs = [1, *(value_of(name, **steps[-1]) for name in agent.description["inputs"])]
    sums = np.array(inputs, float) @ network["layers"][0]
    sums = np.tanh(sums) if network["output_activation"] == "tanh" else sums
    np.testing.assert_allclose(outputs[-1], sums, rtol=1e-3, atol=1e-3)


@pytest.mark.parametrize(
    "method",
    [
        {"name": "neat", "population": 6},
        {"name": "cmaes", "population": 6},
        {"name": "es", "population": 6},
        {"name": "dqn", "hidden": [8], "updates_per_generation": 2, "warmup_steps": 0},
    ],
    ids=lambda method: method["name"],
)
def test_every_method_takes_a_masked_screen(method):
    summary = train(partial(Strict, SCREEN, Discrete(4), "info"), **method)
    inputs = evocade.load("run").description["inputs"]
    assert summary["repeatable"] and len(inputs) == 42 * 32 * 3 + 4
    assert inputs[-5:-3] == ["mean(observation[205:210,155:160,2])", "mask[0]"]


def test_blackjack_is_learnt_as_gymnasium_judges_it():
    config = {
        "game": {"gymnasium": "Blackjack-v1"},
        "method": {"name": "cmaes", "hidden": [], "population": 16},
        "evaluation": {"episodes": 30, "validation_episodes": 100, "test_episodes": 2},
        "stop": {"generations": 12},
    }
    evocade.run(config, out="run", progress=False)
    agent, env = evocade.load("run"), gymnasium.make("Blackjack-v1")
    assert np.mean([play(env, agent, seed)[0] for seed in range(2000)]) > -0.28  # chance: -0.39


def test_a_mask_may_have_the_form_of_the_actions():
    train(partial(Strict, Discrete(2), Dict(a=Discrete(2), b=Box(0, 1), c=Discrete(3)), "info"))
    agent = evocade.load("run")
    for a, c in np.ndindex(2, 3):
        first, last = np.eye(2)[a], np.eye(3)[c]
        for mask in {"c": last, "a": first}, (first, None, last), [*first, *last]:
            assert agent(0, mask) | {"b": 0} == {"a": a, "b": 0, "c": c}
    for mask, words in (None, "trained with a mask"), ([1, 1], "has 2 numbers, but must have 5"):
        with pytest.raises(evocade.BadInput, match=words):
            agent(0, mask)


def altered(observe, mask=None):
    env = Strict(Dict(x=GRID), Discrete(3), mask)
    env.observe = partial(observe, env, env.observe)
    return env


@pytest.mark.parametrize(
    ("env", "words"),
    [
        (lambda: Strict(Dict(x=Text(3)), Discrete(2)), r'observation\["x"\] is Text'),
        (lambda: Strict(Tuple([]), Discrete(2)), "observation is empty"),
        (lambda: Strict(Dict({1: Discrete(2)}), Discrete(2)), "must be texts"),
        (lambda: Strict(Box(0, 1, (20000, 2)), Discrete(2)), "40000 numbers in an observation"),
        (lambda: Strict(GRID, MultiDiscrete([2, 1])), "needs two options"),
        (lambda: Strict(GRID, MultiDiscrete([600, 600])), "1200 options"),
        (lambda: Strict(GRID, MultiBinary(65)), "65 numbers in an action"),
        (lambda: Strict(Dict(action_mask=MultiBinary(2)), Discrete(3)), "but must have 3"),
        (lambda: altered(lambda *_: ({}, {})), r'has no observation\["x"\]'),
        (lambda: altered(lambda *_: ({"x": np.zeros((2, 2))}, {})), r"\[1,0\] is 0.0, .* 5 to 8"),
        (lambda: altered(lambda *_: ({"x": [1]}, {})), r"shape \(1,\), but must have \(2, 2\)"),
        (lambda: altered(lambda _, f: (f()[0], {"action_mask": [1]})), "mask has 1 numbers"),
        (lambda: altered(lambda env, f: (f()[0], {}) if env.steps else f(), "info"), "info has no"),
    ],
)
def test_a_bad_space_observation_or_mask_is_refused(env, words):
    with pytest.raises(evocade.BadInput, match=words):
        train(env)


class Doors(evocade.VectorGame):
    """Pays for the lever that it shows. A locked door costs more than all levers can pay."""

    observation_space = Dict(action_mask=MultiBinary(5), hint=Tuple([Discrete(2), Box(0, 1, (1,))]))
    action_space = Dict(door=Discrete(3, start=1), rest=Tuple([MultiBinary(1), Box(0, 1, ())]))

    def __init__(self, library):
        self.library = library

    def reset(self, seeds):
        xp = importlib.import_module(self.library)
        door, lever = xp.asarray(seeds % 3).astype(int), xp.asarray(seeds % 2).astype(int)
        mask = (xp.arange(5) == door[:, None]) | (xp.arange(5) > 2)
        return (door, lever), {"action_mask": mask, "hint": (lever, lever[:, None] * 0.5)}

    def step(self, state, actions):
        door, lever = state
        rewards = (actions["rest"][0][:, 0] == lever) - 1000.0 * (actions["door"] != door + 1)
        return state, self.reset(door)[1], rewards, True


@pytest.mark.parametrize("library", ["numpy", "jax.numpy"])
def test_a_vector_game_has_the_same_spaces_and_masks(library):
    importlib.import_module(library)
    config = {"method": {"name": "ga", "hidden": []}, "stop": {"generations": 3}}
    summary = evocade.run(config, Doors(library), out="run", progress=False)
    assert summary["test_score"] == 1 and 0.4 < summary["baselines"]["random"]["mean"] < 0.6
    action = evocade.load("run")({"action_mask": [0, 0, 1, 1, 1], "hint": (1, [0.5])})
    assert action in Doors.action_space and (action["door"], action["rest"][0]) == (3, [1])
