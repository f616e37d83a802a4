"""Small Gymnasium environments that are strict about what they are given."""

import gymnasium
import numpy as np
from gymnasium.spaces import Box, Discrete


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


def play(env, agent, seed):
    """The score, the observations and the actions."""
    observation, _ = env.reset(seed=seed)
    agent.reset()
    score, observations, actions, over = 0, [], [], False
    while not over:
        observations.append(observation)
        actions.append(agent(observation))
        observation, reward, terminated, truncated, _ = env.step(actions[-1])
        score, over = score + reward, terminated or truncated
    return score, observations, actions
