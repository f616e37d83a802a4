"""The states of a VectorGame's episodes, each in a slot of its own."""

import dataclasses
import sys
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from ._library import BadInput
from ._vector_game import VectorGame

Array = NDArray[Any]


class Pool(Protocol):
    """Its calls return what the game's do, without the state."""

    def reset(self, slots: Array, seeds: Array) -> Any: ...
    def step(self, slots: Array, actions: Any) -> Sequence[Any]: ...


def _answer_of_reset(answer: Any) -> tuple[Any, Any]:
    if not isinstance(answer, tuple | list) or len(answer) != 2:
        raise BadInput("reset must return (state, observations)")
    return answer[0], answer[1]


def _answer_of_step(answer: Any) -> Sequence[Any]:
    if not isinstance(answer, tuple | list) or len(answer) not in (4, 5):
        raise BadInput("step must return (state, observations, rewards, terminated)")
    return answer


def _arrays_of(state: Any) -> list[Array]:
    if isinstance(state, np.ndarray):
        return [state]
    if isinstance(state, dict):
        state = [state[key] for key in sorted(state)]
    elif dataclasses.is_dataclass(state):
        state = [getattr(state, field.name) for field in dataclasses.fields(state)]
    elif not isinstance(state, tuple | list):
        raise BadInput(f"the state holds {state!r}, but must hold only arrays")
    return [x for part in state for x in ([part] if type(part) is np.ndarray else _arrays_of(part))]


def _builder(state: Any) -> Callable[[Iterator[Array]], Any]:
    """The reverse of _arrays_of, for states that are made like this one."""
    kind: Any = type(state)
    if isinstance(state, np.ndarray):
        return next
    if isinstance(state, tuple | list):
        parts, make = [_builder(part) for part in state], getattr(kind, "_make", kind)
        return lambda arrays: make([part(arrays) for part in parts])
    if isinstance(state, dict):
        named = {key: _builder(state[key]) for key in sorted(state)}
        return lambda arrays: {key: part(arrays) for key, part in named.items()}
    named = {x.name: _builder(getattr(state, x.name)) for x in dataclasses.fields(state)}
    return lambda arrays: kind(**{key: part(arrays) for key, part in named.items()})


class NumpyPool:
    """A step gets just the live rows."""

    def __init__(self, game: VectorGame, width: int) -> None:
        self._game = game
        self._arrays: list[Array] = []
        self._kinds: list[tuple[tuple[int, ...], np.dtype[Any]]] = []  # of a row of each
        self._row_of, self._counting = np.zeros(width, np.intp), np.arange(width)
        self._slots = b""  # of the rows, if those are just as the last step left them

    def reset(self, slots: Array, seeds: Array) -> Any:
        state, observations = _answer_of_reset(self._game.reset(seeds.copy()))
        if not self._kinds:
            self._kinds = [(array.shape[1:], array.dtype) for array in _arrays_of(state)]
            self._arrays = [np.zeros((0, *shape), kind) for shape, kind in self._kinds]
            self._build = _builder(state)
        pairs = zip(self._arrays, self._checked(state, len(slots)), strict=True)
        self._row_of[slots] = self._counting[: len(slots)] + len(self._arrays[0])
        self._arrays, self._slots = [np.concatenate(pair) for pair in pairs], b""
        return observations

    def step(self, slots: Array, actions: Any) -> Sequence[Any]:
        if (wanted := slots.tobytes()) != self._slots:
            slots, self._slots = slots.astype(np.intp), wanted
            rows = self._row_of[slots]
            self._arrays = [array.take(rows, 0, mode="clip") for array in self._arrays]
            self._row_of[slots] = self._counting[: len(slots)]
        answer = _answer_of_step(self._game.step(self._build(iter(self._arrays)), actions))
        self._arrays = self._checked(answer[0], len(slots))
        return answer[1:]

    def _checked(self, state: Any, count: int) -> list[Array]:
        """With the first reset's types, so that a row's do not depend on when others start."""
        arrays = _arrays_of(state)
        if not arrays or len(arrays) != len(self._kinds):
            wanted = len(self._kinds) or "one or more"
            raise BadInput(f"the state has {len(arrays)} arrays, but must always have {wanted}")
        for n, (shape, kind) in enumerate(self._kinds):
            array = arrays[n]
            if array.shape != (count, *shape):
                raise BadInput(
                    f"the state's array {n} has the shape {array.shape}, but must have "
                    f"{(count, *shape)}, with a row for each episode"
                )
            if array.dtype is kind:
                continue
            if not np.can_cast(array.dtype, kind, "same_kind"):
                raise BadInput(
                    f"the state's array {n} holds {array.dtype}, but reset made it {kind}"
                )
            arrays[n] = array.astype(kind, copy=False)
        return arrays


class JaxCalls:
    """The game's calls on a whole pool, compiled once."""

    def __init__(self, game: VectorGame) -> None:
        jax: Any = sys.modules["jax"]

        def reset(old: Any, chosen: Any, seeds: Any) -> tuple[Any, Any]:
            def merge(new: Any, kept: Any) -> Any:
                return jax.numpy.where(chosen.reshape(-1, *[1] * (new.ndim - 1)), new, kept)

            state, observations = _answer_of_reset(game.reset(seeds))
            return state if old is None else jax.tree.map(merge, state, old), observations

        self.reset = jax.jit(reset)
        self.step = jax.jit(lambda state, actions: _answer_of_step(game.step(state, actions)))


class JaxPool:
    """Every call has all slots: another shape would be compiled again, and may round otherwise."""

    def __init__(self, calls: JaxCalls, width: int) -> None:
        self._calls, self._width, self._state = calls, width, None
        self._map = sys.modules["jax"].tree.map

    def reset(self, slots: Array, seeds: Array) -> Any:
        chosen = self._spread(slots, np.ones(len(slots), bool))
        seeds = self._spread(slots, seeds.astype(np.uint32))
        self._state, observations = self._calls.reset(self._state, chosen, seeds)
        return self._map(partial(self._taken, slots), observations)

    def step(self, slots: Array, actions: Any) -> Sequence[Any]:
        actions = self._map(partial(self._spread, slots), actions)
        self._state, *rest = self._calls.step(self._state, actions)
        return list(self._map(partial(self._taken, slots), rest))

    def _spread(self, slots: Array, rows: Array) -> Array:
        whole = np.zeros((self._width, *rows.shape[1:]), rows.dtype)
        whole[slots] = rows
        return whole

    def _taken(self, slots: Array, whole: Any) -> Array:
        array = np.asarray(whole)
        return array.take(slots, 0) if array.shape[:1] == (self._width,) else array


def pools_for(game: VectorGame, inputs: int) -> tuple[int, Callable[[], Pool]]:
    """Their width, and what makes one."""
    most_inputs, numpy_width, jax_width = 1 << 22, 8192, 1024
    width = min(numpy_width, max(most_inputs // inputs, 64))
    jax = sys.modules.get("jax")
    seen = jax.tree.leaves(_answer_of_reset(game.reset(np.zeros(2, np.uint64)))[1]) if jax else []
    if jax and any(isinstance(part, jax.Array) for part in seen):
        width, calls = min(width, jax_width), JaxCalls(game)
        return width, lambda: JaxPool(calls, width)
    return width, lambda: NumpyPool(game, width)
