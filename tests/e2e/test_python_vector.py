"""Our vector environments, against Gymnasium's SyncVectorEnv over the single ones."""

import copy

import gymnasium
import numpy as np
import pytest
from gymnasium.vector import AutoresetMode, SyncVectorEnv
from gymnasium.wrappers.vector import NormalizeObservation, RecordEpisodeStatistics
from package import import_evocade

evocade = import_evocade()

CASES = [
    ("Asteroids", {"max_steps": 60, "rocks": 20}),
    ("Asteroids", {"max_steps": 50, "shooting": True, "closing_speed": True, "rules": "classic"}),
    ("Cartpole", {"max_steps": 25}),
    ("Cartpole", {"max_episode_steps": 15}),
    ("Dino", {"max_steps": 90}),
    ("DoublePole", {}),
    ("DoublePole", {"velocities": False}),
    ("Galaga", {"max_steps": 80, "shield": True}),
    ("Snake", {"width": 6, "walls": True, "max_steps": 20}),
    ("Snake", {"max_episode_steps": 7}),
    ("Xor", {}),
]


def make(game, count, **settings):
    return gymnasium.make_vec(f"evocade/{game}-v0", count, **settings)


def pair(game, count, mode=AutoresetMode.NEXT_STEP, **settings):
    ours = make(game, count, autoreset_mode=mode, **settings)
    sync = {"vectorization_mode": "sync", "vector_kwargs": {"autoreset_mode": mode}}
    return ours, make(game, count, **sync, **settings)


def assert_same(ours, theirs):
    assert type(ours) is type(theirs)
    if isinstance(ours, dict):
        assert ours.keys() == theirs.keys()
        for key in ours.keys() - {"t"}:  # an episode's time by the clock
            assert_same(ours[key], theirs[key])
    elif isinstance(ours, tuple) or (ours is not None and ours.dtype == object):
        for a, b in zip(ours, theirs, strict=True):
            assert_same(a, b)
    elif ours is not None:
        assert (ours.dtype, ours.shape) == (theirs.dtype, theirs.shape)
        assert np.array_equal(ours, theirs)


def reset_both(ours, theirs, seed=None, mask=None):
    def reset(envs):
        return envs.reset(seed=seed, options=None if mask is None else {"reset_mask": mask})

    assert_same(reset(ours), reset(theirs))


def play_both(ours, theirs, steps):
    """Returns how many episodes ended in each environment."""
    ours.action_space.seed(1)
    endings = np.zeros(ours.num_envs, int)
    for _ in range(steps):
        actions = ours.action_space.sample()
        if actions.dtype == np.float32:
            actions *= 1.2  # some need clamping
        result = ours.step(actions)
        assert_same(result, theirs.step(actions))
        ended = result[2] | result[3]
        endings += ended
        if ours.metadata["autoreset_mode"] is AutoresetMode.DISABLED and ended.any():
            reset_both(ours, theirs, mask=ended)
    return endings


@pytest.mark.parametrize("mode", AutoresetMode)
@pytest.mark.parametrize(("game", "settings"), CASES)
def test_it_plays_as_the_sync_one_does(game, settings, mode):
    ours, theirs = pair(game, 35, mode, **settings)
    for name in "observation_space", "action_space":
        assert getattr(ours, name) == getattr(theirs, name)
        assert getattr(ours, f"single_{name}") == getattr(theirs, f"single_{name}")
    assert ours.metadata == theirs.metadata
    reset_both(ours, theirs, seed=3)
    assert play_both(ours, theirs, 300).min() >= 3


@pytest.mark.parametrize("count", [1, 2, 15, 16, 17, 32, 64, 100])
def test_any_count_plays_alike(count):
    ours, theirs = pair("Asteroids", count, max_steps=30, rocks=30)
    reset_both(ours, theirs, seed=2**70)
    assert play_both(ours, theirs, 100).min() >= 3


@pytest.mark.parametrize(("game", "settings"), CASES)
def test_seeds_and_masks_at_any_moment(game, settings):
    ours, theirs = pair(game, 19, **settings)
    chance = np.random.default_rng(1)
    reset_both(ours, theirs, seed=list(range(100, 81, -1)))
    for turn in range(24):
        play_both(ours, theirs, 13)
        seed = [None, turn, [None if n % 2 else turn for n in range(19)]][turn % 3]
        reset_both(ours, theirs, seed, chance.random(19) < 0.3 if turn % 8 else None)


def test_it_is_the_default_and_unseeded_ones_differ():
    first, second = make("Cartpole", 20), make("Cartpole", 20)
    assert not isinstance(first, SyncVectorEnv)
    assert first.metadata["autoreset_mode"] is AutoresetMode.NEXT_STEP
    assert len(np.unique([*first.reset()[0], *second.reset()[0]], axis=0)) == 40
    assert_same(gymnasium.make_vec(first.spec).reset(seed=1), first.reset(seed=np.int64(1)))


def test_under_gymnasiums_wrappers():
    ours, theirs = (NormalizeObservation(RecordEpisodeStatistics(e)) for e in pair("Cartpole", 21))
    reset_both(ours, theirs, seed=1)
    assert play_both(ours, theirs, 200).sum() == ours.env.episode_count > 100
    assert ours.env.return_queue == theirs.env.return_queue


@pytest.mark.parametrize("mode", [AutoresetMode.NEXT_STEP, AutoresetMode.SAME_STEP])
def test_results_are_the_callers_to_keep(mode):
    envs = make("Cartpole", 5, autoreset_mode=mode, max_steps=12)
    kept, copies = [], []
    for step in range(60):
        kept.append(envs.step([step % 2] * 4 + [0]) if step else envs.reset(seed=1))
        copies.append(copy.deepcopy(kept[-1]))
    envs.close()
    assert_same(tuple(kept), tuple(copies))


def test_pictures_are_the_sync_ones():
    ours, theirs = pair("Snake", 18, render_mode="rgb_array", width=6, walls=True)
    reset_both(ours, theirs, seed=1)
    play_both(ours, theirs, 6)
    assert_same(ours.render(), theirs.render())
    assert make("Snake", 2).render() == (None, None)


@pytest.mark.parametrize(
    ("game", "actions", "message"),
    [
        ("Cartpole", [0] * 39 + [2], "environment 39: the action is 2, but must be a whole number"),
        ("Cartpole", [0] * 39 + [-1], "environment 39: the action is -1"),
        ("Cartpole", [0] * 39 + [0.5], "environment 39: the action is 0.5"),
        ("Cartpole", [0] * 39 + [np.nan], "environment 39: the action is nan"),
        ("DoublePole", [[0]] * 39 + [[np.nan]], "environment 39: control 0 of the action is NaN"),
        ("Cartpole", 1, r"the shape \(\), but must have \(40,\)"),
        ("Cartpole", [0] * 39, r"the shape \(39,\), but must have \(40,\)"),
        ("DoublePole", np.zeros((20, 2)), r"the shape \(20, 2\), but must have \(40, 1\)"),
        ("Cartpole", ["1"] * 40, "must be numbers"),
        ("Cartpole", [None] * 40, "must be numbers"),
    ],
)
def test_a_bad_action_steps_nothing(game, actions, message):
    ours, theirs = pair(game, 40)
    reset_both(ours, theirs, seed=1)
    with pytest.raises(evocade.BadInput, match=message):
        ours.step(actions)
    play_both(ours, theirs, 3)


@pytest.mark.parametrize(
    ("count", "settings", "message"),
    [
        (0, {}, "num_envs is 0, but must be a whole number from 1 to 1,048,576"),
        (2**32 + 1, {}, "num_envs is 4294967297"),
        (2.5, {}, "num_envs is 2.5"),
        (2, {"max_episode_steps": 0}, "max_episode_steps is 0"),
        (2, {"autoreset_mode": "never"}, "must be one of 'NextStep'"),
        (2, {"gravety": 1}, "gravety"),
        (2, {"render_mode": "human"}, "render_mode is 'human'"),
        (2, {"game": "command", "command": ["true"]}, "only built-in games"),
    ],
)
def test_bad_arguments_are_refused(count, settings, message):
    with pytest.raises(evocade.BadInput, match=message):
        gymnasium.make_vec("evocade/Cartpole-v0", count, **settings)


def test_calls_out_of_turn_are_refused():
    def refused(message, call, *arguments, **keywords):
        with pytest.raises(evocade.BadInput, match=message):
            call(*arguments, **keywords)

    envs = make("Cartpole", 2, autoreset_mode="Disabled", max_steps=1, render_mode="rgb_array")
    first = {"reset_mask": np.array([True, False])}
    refused("reset all environments first", envs.step, [0, 0])
    refused("reset all environments first", envs.render)
    refused("reset all environments first", envs.reset, options=first)
    refused("a list of 2", envs.reset, seed=[1])
    refused("a seed is -1", envs.reset, seed=-1)
    refused("array of 2 booleans", envs.reset, options={"reset_mask": [0, 1]})
    envs.reset()
    envs.step([0, 0])
    envs.reset(options=first)
    refused("environment 1: the episode is over", envs.step, [0, 0])
    envs.close()
    envs.close()
    refused("closed", envs.step, [0, 0])
    refused("closed", envs.reset)
    refused("closed", envs.render)
