"""What a user derives from, to write a game for many episodes at once."""

from abc import ABC, abstractmethod
from typing import Any

import numpy as np
from gymnasium import Space
from numpy.typing import NDArray


class VectorGame(ABC):
    """A game in NumPy or JAX that plays many episodes in each call, one in each row.

    Evocade keeps the state, and chooses the rows of each call. So a row must depend only on its own
    seed and actions. The state is an array with a row for each episode; or a tuple, a dict or a
    dataclass of such arrays. Observations and actions of a Dict or a Tuple are dicts and tuples of
    such arrays too, and the key "action_mask" of an observation says which actions are legal.
    """

    #: Of one episode.
    observation_space: Space[Any]
    action_space: Space[Any]
    #: Where an episode is truncated; 0 is 100,000.
    max_steps: int = 0

    @abstractmethod
    def reset(self, seeds: Any) -> tuple[Any, Any]:
        """Starts an episode for each seed, and returns (state, observations)."""

    @abstractmethod
    def step(self, state: Any, actions: Any) -> tuple[Any, ...]:
        """Returns (state, observations, rewards, terminated), and may add truncated."""


def roll(seeds: NDArray[np.uint64]) -> NDArray[np.float64]:
    """Advances each seed in place, and returns a number in [0, 1) for each, as evo_roll does."""
    seeds += np.uint64(0x9E3779B97F4A7C15)
    x = (seeds ^ seeds >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    x = (x ^ x >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return ((x ^ x >> np.uint64(31)) >> np.uint64(11)).astype(np.float64) * 2.0**-53
