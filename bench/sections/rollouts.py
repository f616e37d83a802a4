"""Games and networks alone, without a run around them."""

from collections.abc import Iterator

from common import programs
from common.programs import Json, on_each_set
from common.tables import millions, table
from common.timing import effort, race

PACKAGES: list[str] = []
SMALL_SNAKE = {"name": "snake", "width": 10, "height": 10, "walls": True, "observation": "space"}

#: A title, the game, the activation, the generations that train the networks, and their width.
CASES: list[tuple[str, Json, str, int, int]] = [
    ("CartPole", {"name": "cartpole"}, "tanh", 100, 6),
    ("Dino", {"name": "dino"}, "relu", 60, 6),
    ("Asteroids", {"name": "asteroids"}, "softsign", 50, 6),
    ("Double pole", {"name": "double-pole", "solved_steps": 1000}, "tanh", 50, 6),
    ("Galaga", {"name": "galaga"}, "tanh", 25, 6),
    ("Snake", {"name": "snake", "max_steps": 1000}, "relu", 6, 16),
    ("Snake, 10 × 10 with walls, `space`", SMALL_SNAKE, "tanh", 15, 16),
]


def rows() -> Iterator[list[str]]:
    for title, game, activation, generations, width in CASES:
        length = 3 if effort.quick else generations
        best = race(on_each_set(programs.rollouts, game, activation, length, width))
        yield [title, f"{width}, {activation}", *(millions(s.rate) for s in best.values())]


def measure() -> Iterator[str]:
    return table(["game", "hidden nodes", *programs.set_names()], rows())
