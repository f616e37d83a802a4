"""Small Gymnasium environments that are strict about what they are given."""

import copy
import time

import gymnasium
import numpy as np
from gymnasium.spaces import Box, Dict, Discrete, MultiBinary, Tuple


class Echo(gymnasium.Env):
    """Shows random observations. The reward is the action's mean, with a sign that they tell."""

    def __init__(self, observations=None, actions=None, fault=None):
        self.observation_space = Box(-1, 1, (3,)) if observations is None else observations
        self.action_space = Discrete(2) if actions is None else actions
        self.fault, self.closed = fault, False

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        np.random.RandomState(seed)  # as in many older environments, it must fit in 32 bits
        self.steps = 0
        return self.observe(), {}

    def observe(self):
        space = self.observation_space
        if isinstance(space, Discrete):
            self.side = self.np_random.integers(2)
            return space.start + self.side + 2 * self.np_random.integers(space.n // 2)
        shares = self.np_random.random(space.shape)
        self.side = shares.flat[0] > 0.5
        low, high = (np.nan_to_num(x, posinf=500, neginf=-500) for x in (space.low, space.high))
        return np.asarray(low + shares * (high - low), space.dtype)

    def step(self, action):
        assert action in self.action_space, action
        self.steps += 1
        reward = float(np.mean(action)) * (1 if self.side else -1)
        result = self.observe(), reward, False, self.steps == 10, {}
        return self.fault(result) if self.fault else result

    def close(self):
        self.closed = True


# For each: the observations, the actions, and an episode's best possible mean score.
SPACES = {
    "discrete from -1": (Discrete(4, start=-2), Discrete(3, start=-1), 10),
    "bytes": (Box(0, 255, (2, 2), np.uint8), Discrete(2, start=5), 5),
    "narrow": (Box(0.999, 1.001, (2,), np.float64), Box(-0.1, 0.1, (2, 2), np.float64), 1),
    "scalars": (Box(-300, 900, ()), Box(1, 3, ()), 10),
}


def play(env, agent, seed, steps=None):
    """The score, the observations and the actions. It adds all that each step had to `steps`."""
    observation, info = env.reset(seed=seed)
    agent.reset()
    score, observations, actions, over = 0, [], [], False
    while not over:
        mask = None
        if agent.takes_mask:
            mask = info["action_mask"] if info else np.concatenate(env.action_masks())
        observations.append(observation)
        actions.append(agent(observation, mask))
        if steps is not None:
            steps.append({"observation": observation, "mask": mask, "action": actions[-1]})
        observation, reward, terminated, truncated, info = env.step(actions[-1])
        score, over = score + reward, terminated or truncated
    return score, observations, actions


def choices_in(space, action):
    """For each choice in turn: how many options it has, and the index of the one taken."""
    if isinstance(space, Dict | Tuple):
        keys = space.keys() if isinstance(space, Dict) else range(len(space))
        return [choice for key in keys for choice in choices_in(space[key], action[key])]
    if isinstance(space, Box):
        return []
    counts = (
        np.full(space.shape, 2) if isinstance(space, MultiBinary) else getattr(space, "nvec", 0)
    )
    counts = space.n if isinstance(space, Discrete) else counts
    return list(zip(np.ravel(counts), np.ravel(action - getattr(space, "start", 0)), strict=True))


class Strict(gymnasium.Env):
    """Any spaces. It takes only legal actions, and every number of an action counts in its reward.

    mask: where it gives one: "info", "method" or "observation".
    """

    def __init__(self, observations, actions, mask=None):
        self.shown, self.action_space, self.where = copy.deepcopy(observations), actions, mask
        self.counts = [count for count, _ in choices_in(actions, actions.sample())]
        if mask == "observation":
            observations = Dict(action_mask=MultiBinary(int(sum(self.counts))), seen=observations)
        if mask == "method":
            self.action_masks = lambda: tuple(self.legal)
        self.observation_space = observations

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.shown.seed(seed)
        self.steps = 0
        return self.observe()

    def observe(self):
        chance, seen = self.np_random, self.shown.sample()
        self.legal = [chance.permutation(n) < chance.integers(1, n + 1) for n in self.counts]
        if self.where == "observation":
            seen = {"seen": seen, "action_mask": np.concatenate(self.legal).astype(np.int8)}
        return seen, {"action_mask": np.concatenate(self.legal)} if self.where == "info" else {}

    def step(self, action):
        assert action in self.action_space, action
        for legal, (_, taken) in zip(
            self.legal, choices_in(self.action_space, action), strict=True
        ):
            assert legal[taken] or not self.where, "an illegal action"
        numbers = gymnasium.spaces.flatten(self.action_space, action)
        reward = float(numbers @ self.np_random.normal(size=len(numbers)))
        self.steps += 1
        seen, info = self.observe()
        return seen, reward, self.steps == 6, False, info


class Painter(gymnasium.Env):
    """Pays `pay` for action 1. Its picture is noise, which no encoder can make small."""

    metadata = {"render_modes": ["rgb_array"], "render_fps": 25}
    observation_space, action_space = Box(-1, 1, (1,)), Discrete(2)

    def __init__(self, pay=1, steps=5, fault=None, render_mode=None):
        self.pay, self.steps, self.fault, self.render_mode = pay, steps, fault, render_mode
        print("an environment's own words")

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.left = self.steps
        return np.ones(1, np.float32), {}

    def step(self, action):
        while self.fault == "hang":
            time.sleep(1)
        self.left -= 1
        return np.ones(1, np.float32), self.pay * action, self.left == 0, False, {}

    def render(self):
        assert self.fault != "render", "no <b>screen</b>"
        return np.random.default_rng(self.left).integers(0, 256, (300, 300, 3), np.uint8)


gymnasium.register("Painter-v0", Painter)
