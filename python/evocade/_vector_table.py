"""A VectorGame as a plugin's table."""

import ctypes as c
from typing import Any

import numpy as np
from gymnasium import Space

from . import _library as lib
from ._actions import Actions
from ._encoder import ObservationEncoder
from ._identity import describe
from ._inputs import input_names
from ._pools import Array, Pool, pools_for
from ._python_game import PythonGame
from ._vector_game import VectorGame


def _fill(target: Array, values: Any, what: str) -> None:
    """One value stands for all rows."""
    values = np.asarray(values)
    if values.ndim and values.shape != target.shape:
        raise lib.BadInput(f"{what} have the shape {values.shape}, but must have {target.shape}")
    target[...] = values


class _Arrays:
    """Views of a pool's arrays in the library, which stay in place."""

    def __init__(self, address: int, width: int, inputs: int, action_size: int) -> None:
        rows = self.rows = lib.Rows.from_address(address)
        self.slots = lib.view_of(rows.slots, width, np.intc)
        self.seeds = lib.view_of(rows.seeds, width, np.uint64)
        self.actions = lib.view_of(rows.actions, width * action_size).reshape(width, -1)
        self.observations = lib.view_of(rows.observations, width * inputs).reshape(width, -1)
        self.results = {
            "the rewards": lib.view_of(rows.rewards, width),
            "the flags of terminated": lib.view_of(rows.terminated, width, bool),
            "the flags of truncated": lib.view_of(rows.truncated, width, bool),
        }


class VectorTable(PythonGame):
    def __init__(self, game: VectorGame) -> None:
        for name in "observation_space", "action_space":
            if not isinstance(getattr(game, name, None), Space):
                raise lib.BadInput(f"{type(game).__name__} needs an {name}, from gymnasium.spaces")
        self._actions = Actions(game.action_space)
        self._decoder = self._actions.decoder
        names, masked = input_names(game.observation_space, self._decoder.mask)
        self._encoder, self._names = ObservationEncoder(names), lib.texts(names)
        self._width, self._new_pool = pools_for(game, len(names))
        self._pools: dict[int, tuple[Pool, _Arrays]] = {}
        vector = lib.VectorGame(self._width, lib.PlayRows(self.reset), lib.PlayRows(self.step))
        table = lib.Plugin(
            abi=lib.PLUGIN_ABI,
            name=type(game).__name__.encode(),
            state_size=1,  # its address tells the pools apart
            max_steps=game.max_steps,
            release=lib.Release(self._release),
            vector=c.pointer(vector),
        )
        self._actions.lay_out(table, self._names, masked)
        super().__init__(table, describe(game))

    def reset(self, _setup: int, state: int, address: int) -> int | None:
        try:
            if state not in self._pools:
                sizes = self._width, self.table.layout.inputs, self._decoder.size
                self._pools[state] = self._new_pool(), _Arrays(address, *sizes)
            pool, arrays = self._pools[state]
            count = arrays.rows.count
            observations = pool.reset(arrays.slots[:count], arrays.seeds[:count])
            self._encoder.write_rows(observations, arrays.observations[:count])
        except BaseException as exception:
            return self._keep_error(exception)
        return None

    def step(self, _setup: int, state: int, _address: int) -> int | None:
        try:
            pool, arrays = self._pools[state]
            count = arrays.rows.count
            actions = self._decoder.read_rows(arrays.actions[:count])
            observations, *results = pool.step(arrays.slots[:count], actions)
            self._encoder.write_rows(observations, arrays.observations[:count])
            for (what, target), values in zip(arrays.results.items(), results, strict=False):
                _fill(target[:count], values, what)
        except BaseException as exception:
            return self._keep_error(exception)
        return None

    def _release(self, _setup: int, state: int) -> None:
        self._pools.pop(state, None)
