"""Scores batches of weights, or of agents."""

import ctypes as c
import operator
import weakref
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from typing import Any, NoReturn

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _library as lib
from ._agent import Agent
from ._env_game import open_game
from ._interruption import interruptible
from ._library import library
from ._making import EnvSource
from ._python_game import PythonGame

MOST_EPISODES, LARGEST_SEED = 10**6, 2**53 - 1


def _whole(name: str, value: Any, low: int, high: int) -> int:
    if hasattr(value, "__index__") and low <= operator.index(value) <= high:
        return operator.index(value)
    raise lib.BadInput(f"{name} is {value!r}, but must be a whole number from {low} to {high}")


def _close(handle: c.c_void_p, env_game: PythonGame | None) -> None:
    library.evo_evaluator_close(handle)
    if env_game:
        env_game.close()


class Evaluator:
    """Plays many networks on one game, as fast as a run does.

    Under mpirun, every rank makes the same calls. Rank 0's arguments count, and all get the scores.

    game: a game's name, or a configuration's "game" section.
    env: as for run.
    network: the settings of a layered network, such as {"hidden": [6]}.
    comm: an mpi4py communicator, whose ranks then play in place of all.
    """

    def __init__(
        self,
        game: str | Mapping[str, Any] | None = None,
        env: EnvSource | None = None,
        *,
        network: Mapping[str, Any] | None = None,
        comm: Any = None,
    ) -> None:
        if game is None and env is None:
            raise lib.BadInput("an Evaluator needs a game or an env")
        section = lib.to_json({"name": game} if isinstance(game, str) else dict(game or {}))
        layers = lib.to_json(dict(network) if isinstance(network, Mapping) else network or {})
        self._comm, self._handle = comm, c.c_void_p()
        self._env_game = None if env is None else open_game(env)
        self._finalizer = weakref.finalize(self, _close, self._handle, self._env_game)
        table = c.byref(self._env_game.table) if self._env_game else None
        lib.log_notices()
        with interruptible(), self._game_in_use():
            status = library.evo_evaluator_open(
                section.encode(), table, layers.encode(), c.byref(self._handle)
            )
        if status != lib.OK:
            self._raise(status)
        #: How many weights the network has.
        self.dimensions: int = library.evo_evaluator_dimensions(self._handle)
        #: Of all the episodes that it has played.
        self.steps = 0

    def evaluate(
        self, networks: ArrayLike | Sequence[Agent], episodes: int | None = None, seed: int = 1
    ) -> NDArray[np.float64]:
        """Each network's mean score, on the same episodes for all; -inf if an episode failed.

        networks: weights of the shape (networks, dimensions), or a list of agents.
        episodes: without it, 16, or 1 for a slow or deterministic game.
        seed: picks the episodes, as `evocade eval --seed` does.
        """
        refusal, scores = None, lib.Scores()
        try:
            count = 0 if episodes is None else _whole("episodes", episodes, 1, MOST_EPISODES)
            options = lib.EvaluateOptions(count, _whole("seed", seed, 0, LARGEST_SEED), True)
            call, _kept = self._call_for(networks)
        except lib.BadInput as error:
            # The other ranks wait for this call. It fails for all if this is rank 0.
            refusal, options = error, lib.EvaluateOptions(catch_signals=True)
            call = partial(library.evo_evaluate_weights, self._open_handle(), lib.WeightRows())
        with lib.using(self._comm), interruptible(), self._game_in_use():
            # A signal stops it, and is raised again. If its handler returns, the work starts over.
            while (status := call(c.byref(options), c.byref(scores))) == lib.STOPPED:
                pass
        if status != lib.OK:
            if refusal:
                raise refusal
            self._raise(status)
        self.steps += scores.steps
        return lib.view_of(scores.means, scores.count, float).copy()

    def agent(self, weights: ArrayLike) -> Agent:
        """The agent that has these `dimensions` weights."""
        if np.shape(weights) != (self.dimensions,):
            raise lib.BadInput(
                f"the weights have the shape {np.shape(weights)}, "
                f"but must have ({self.dimensions},)"
            )
        row, _kept = lib.weight_rows([weights], self.dimensions)
        handle = c.c_void_p()
        lib.check(library.evo_evaluator_agent(self._open_handle(), row, c.byref(handle)))
        return Agent._of_handle(handle)

    def close(self) -> None:
        """Closes the game. So does the end of a `with`, or of the evaluator."""
        self._finalizer()

    def __enter__(self) -> "Evaluator":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _open_handle(self) -> c.c_void_p:
        if not self._finalizer.alive:
            raise lib.BadInput("the evaluator is closed")
        return self._handle

    def _game_in_use(self) -> AbstractContextManager[object]:
        return self._env_game.in_use() if self._env_game else nullcontext()

    def _call_for(self, networks: Any) -> tuple[Callable[..., int], object]:
        """And what must stay alive during it."""
        handle = self._open_handle()
        if isinstance(networks, Agent):
            raise lib.BadInput("the agents must come in a list, even one alone")
        if isinstance(networks, Sequence) and any(isinstance(x, Agent) for x in networks):
            handles = (x._handle if isinstance(x, Agent) else None for x in networks)
            array = (c.c_void_p * len(networks))(*handles)
            return partial(library.evo_evaluate_agents, handle, array, c.c_size_t(len(array))), None
        rows, kept = lib.weight_rows(networks, self.dimensions)
        return partial(library.evo_evaluate_weights, handle, rows), kept

    def _raise(self, status: int) -> NoReturn:
        if self._env_game:
            self._env_game.raise_failure(status)
        raise lib.failure(status)
