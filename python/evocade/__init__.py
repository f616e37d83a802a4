"""Neuroevolution for Gymnasium environments, on one core or over MPI.

Importing this also registers Evocade's games, as "evocade/Asteroids-v0" and so on.
"""

from ._agent import Agent, load
from ._by_id import MAKER
from ._evaluator import Evaluator
from ._evolver import Evolver
from ._games import GameEnv, register_games
from ._library import BadInput, Error, library
from ._method import Method
from ._progress import Progress
from ._stopped import Stopped
from ._training import rank, resume, run
from ._vector_game import VectorGame, roll

__all__ = [
    "Agent",
    "BadInput",
    "Error",
    "Evaluator",
    "Evolver",
    "GameEnv",
    "Method",
    "Progress",
    "Stopped",
    "VectorGame",
    "load",
    "rank",
    "resume",
    "roll",
    "run",
]
__version__: str = library.evo_version().decode()

register_games()
library.evo_use_gymnasium(MAKER)
