"""Our games as Gymnasium environments, and their agents under onnxruntime."""

import ctypes
import importlib
import json

import gymnasium
import numpy as np
import onnx
import onnxruntime
import pytest
from environments import SPACES, Echo, play
from gymnasium.utils.env_checker import check_env
from package import import_evocade
from test_export import CASES, OBSERVATIONS
from user_code import build_plugin

evocade = import_evocade()

GAMES = ["Asteroids", "Cartpole", "Dino", "DoublePole", "Galaga", "Snake", "Xor"]
NEAR_TIE = 1e-3
SMALL = {"episodes": 2, "validation_episodes": 4, "test_episodes": 4}


def test_every_game_is_registered():
    ours = [name for name in gymnasium.registry if name.startswith("evocade/")]
    assert sorted(ours) == [f"evocade/{game}-v0" for game in GAMES]


# The double pole's action is a force in newtons, which Gymnasium would rather see scaled.
@pytest.mark.filterwarnings("error", "ignore:.*we recommend using a symmetric and normalized")
@pytest.mark.parametrize("game", GAMES)
def test_gymnasium_finds_no_fault(game):
    check_env(gymnasium.make(f"evocade/{game}-v0").unwrapped)


def test_cartpole_follows_gymnasiums_from_the_same_state():
    ours, theirs = gymnasium.make("evocade/Cartpole-v0"), gymnasium.make("CartPole-v1")
    chance = np.random.default_rng(1)
    for seed in range(100):
        observation, _ = ours.reset(seed=seed)
        theirs.reset()
        theirs.unwrapped.state = observation.astype(float)
        over = False
        while not over:
            action = int(chance.integers(2))
            (mine, *ending, _), (reference, *expected, _) = ours.step(action), theirs.step(action)
            np.testing.assert_allclose(mine, reference, atol=1e-4)
            assert ending == expected
            over = ending[1]


def test_settings_pictures_and_the_planner():
    env = gymnasium.make("evocade/Cartpole-v0", max_steps=60, render_mode="rgb_array")
    env.reset(seed=1)
    first = env.render()
    for _ in range(60):
        *_, terminated, truncated, info = env.step(env.unwrapped.plan())
    assert (terminated, truncated, info) == (False, True, {"score": 60, "won": True})
    assert len(np.unique(first[..., 0])) > 3 and (first != env.render()).any()
    with pytest.raises(evocade.BadInput, match="reset first"):
        env.step(0)
    with pytest.raises(evocade.BadInput, match="gravity"):
        gymnasium.make("evocade/Cartpole-v0", gravty=3)


def test_a_picture_has_a_scenes_text(tmp_path):
    source = tmp_path / "label.c"
    source.write_text(
        "#include <evocade/scene.h>\n"
        "void label(evo_scene *s, const char *text) {"
        "evo_draw_text(s, EVO_PRIZE, 300, 100, 20, EVO_ALIGN_RIGHT, text); }"
    )
    plugin = ctypes.CDLL(build_plugin(source, tmp_path / "label.so"))
    picture = importlib.import_module("evocade._picture")

    def paint(text):
        scene = picture.Scene(width=640, height=200)
        plugin.label(ctypes.byref(scene), text)
        return picture.paint(scene)

    rows, columns = np.nonzero(paint(b"Score 1234567890")[..., 0] > 128)
    assert 90 <= rows.min() < rows.max() <= 110 and columns.min() < 200 < 290 < columns.max() <= 300
    assert (paint(b"a\x1b\n\xffb") == paint(b"a???b")).all()
    assert (paint(b"Score 1234567890") != paint(b"Score 1234567891")).any()


def train(tmp_path, env=None, **config):
    config |= {"evaluation": SMALL, "stop": {"generations": 15}, "checkpoint": {"every": 0}}
    evocade.run(config, env, out=tmp_path / "run")
    agent = evocade.load(tmp_path / "run")
    agent.export_onnx(tmp_path / "agent.onnx")
    onnx.checker.check_model(tmp_path / "agent.onnx", full_check=True)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    return agent, onnxruntime.InferenceSession(tmp_path / "agent.onnx", options)


def replay(session, observations):
    """The actions and outputs for observations[step][episode], with all episodes in one batch."""
    state = {x.name: x.shape[1] for x in session.get_inputs()[1:]}
    state = {name: np.zeros((observations.shape[1], n), np.float32) for name, n in state.items()}
    steps = []
    for batch in observations:
        action, outputs, *memory = session.run(None, {"observation": batch, **state})
        state = dict(zip(state, memory, strict=True))
        steps.append((action, outputs))
    return [np.array(column) for column in zip(*steps, strict=True)]


def record(env, agent, count):
    """Arrays of [step][episode], and which of their places are within an episode."""
    episodes = []
    while count > 0:
        episodes.append(play(env, agent, len(episodes))[1:])
        count -= len(episodes[-1][0])
    lengths = np.array([len(observations) for observations, _ in episodes])
    within = np.arange(lengths.max())[:, None] < lengths
    arrays = []
    for part in zip(*episodes, strict=True):
        flat = np.concatenate(part)
        arrays.append(np.zeros(within.shape + flat.shape[1:], flat.dtype))
        arrays[-1].swapaxes(0, 1)[within.T] = flat
    return *arrays, within


def margins(outputs, meanings):
    """How far the outputs are from giving another action."""
    if isinstance(meanings[0], str):
        ranked = np.sort(outputs)
        return ranked[:, -1] - ranked[:, -2]
    edges = [0.25 if meaning["levels"] == 3 else 0 for meaning in meanings]
    return abs(abs(outputs) - edges).min(axis=1)


@pytest.mark.parametrize("case", CASES)
def test_onnx_chooses_the_same_actions(case, tmp_path):
    game, method = CASES[case]
    agent, session = train(tmp_path, game=game, method=method)
    settings = dict(game)
    env = gymnasium.wrappers.TimeLimit(evocade.GameEnv(settings.pop("name"), **settings), 500)
    observations, expected, within = record(env, agent, OBSERVATIONS)
    actions, outputs = (array[within] for array in replay(session, observations))
    expected = expected[within]
    assert (expected[1:] != expected[:-1]).sum() > 100
    if case == "continuous":
        np.testing.assert_allclose(actions, expected, atol=NEAR_TIE)
    else:
        differ = actions != expected
        print(case, differ.sum(), "of", len(differ), "differ")
        assert differ.mean() < 1e-3
        assert (margins(outputs[differ], agent.description["outputs"]) < NEAR_TIE).all()
    notes = session.get_modelmeta().custom_metadata_map
    assert json.loads(notes["inputs"]) == agent.description["inputs"]


@pytest.mark.parametrize("case", SPACES)
def test_onnx_takes_and_gives_what_the_environment_does(case, tmp_path):
    env = Echo(*SPACES[case][:2])
    agent, session = train(tmp_path, lambda: env, method={"name": "neat", "population": 10})
    observations, expected, _ = record(env, agent, 500)
    if isinstance(env.observation_space, gymnasium.spaces.Box):
        observations = observations.astype(np.float32)
    actions, _ = replay(session, observations)
    assert actions.shape == expected.shape and len(np.unique(expected)) > 1
    np.testing.assert_allclose(actions, expected, atol=1e-4)
