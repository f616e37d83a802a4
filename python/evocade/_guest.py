"""A Gymnasium environment as a plugin's table."""

import ctypes as c
import functools
import traceback
from collections.abc import Callable
from typing import Any

import gymnasium
import numpy as np

from . import _library as lib
from ._spaces import Motions, Senses, input_names, layout_of

Env = gymnasium.Env[Any, Any]
EnvSource = str | Callable[[], Env]

SEED_MASK = 2**31 - 1  # many simulators take no more
LARGE_INPUT = 100


def _make(source: EnvSource) -> tuple[Env, str]:
    """The environment, and the name that a resumed run must match."""
    if isinstance(source, str):
        try:
            return gymnasium.make(source), source
        except gymnasium.error.Error as error:
            raise lib.BadInput(f"cannot make {source}: {error}") from error
    env = source() if callable(source) else None
    if not isinstance(env, gymnasium.Env):
        raise lib.BadInput(
            f"env is {source!r}, but must be a Gymnasium id or a function that returns a "
            "gymnasium.Env"
        )
    return env, env.spec.id if env.spec else type(env.unwrapped).__name__


class Guest:
    """ctypes would swallow an exception, so each callback hands its own to the library."""

    def __init__(self, source: EnvSource) -> None:
        self.env, name = _make(source)
        self.exception: BaseException | None = None
        self._seed = 0
        self._warned = False
        self.table = lib.Plugin(
            abi=lib.PLUGIN_ABI,
            name=name.encode(),
            parameters=(lib.Parameter * 2)(lib.Parameter(b"scale", usual=1, min=0, max=1)),
            open=lib.Open(self._open),
            slow=True,  # one episode at a time, so one environment is enough
        )
        try:
            self._adapt(scale=True)
        except lib.BadInput:
            self.env.close()
            raise

    def close(self) -> None:
        self.env.close()

    def _adapt(self, scale: bool) -> None:
        self._names = input_names(self.env.observation_space, scale)
        layout = self._layout = layout_of(self._names, self.env.action_space)
        self._scale = scale
        senses = Senses(self._names)
        motions = Motions(
            [name.decode() for name in layout.action_names[: layout.actions]],
            [control.name.decode() for control in layout.ranges[: layout.controls]],
        )
        self._bind(senses, motions)

    def _open(self, address: int) -> None:
        setup = lib.Setup.from_address(address)
        if bool(setup.settings[0].number) != self._scale:
            self._adapt(not self._scale)
        setup.layout = self._layout

    def _bind(self, senses: Senses, motions: Motions) -> None:
        """Sets the table's inner loop, for which all is looked up beforehand."""

        @functools.cache  # the library uses only a few addresses, and a state keeps its inputs
        def reach(_state: int, action: int, address: int) -> tuple[Any, ...]:
            turn = lib.Turn.from_address(address)
            inputs = lib.view_of(turn.observation, len(self._names))
            read = motions.reader(lib.view_of(action, motions.size)) if action else None
            return turn, inputs, senses.writer(inputs), read

        play = self.env.step

        def reset(_setup: int, state: int, seed: int, address: int) -> None:
            turn, _, write, _ = reach(state, 0, address)
            self._seed = seed & SEED_MASK
            try:
                observation, _ = self.env.reset(seed=self._seed)
                write(observation)
            except BaseException as exception:
                self._blame(turn, exception)

        def step(_setup: int, state: int, action: int, address: int) -> None:
            turn, inputs, write, read = reach(state, action, address)
            try:
                observation, turn.reward, terminated, truncated, _ = play(read())
                write(observation)
                if terminated or truncated:
                    turn.terminated, turn.truncated = terminated, truncated
                    self._warn_of_large(inputs)
            except BaseException as exception:
                self._blame(turn, exception)

        self.table.reset, self.table.step = lib.Reset(reset), lib.Step(step)

    def _warn_of_large(self, inputs: lib.Floats) -> None:
        largest = int(np.abs(inputs).argmax())
        if abs(inputs[largest]) > LARGE_INPUT and not self._warned:
            self._warned = True
            lib.logger.warning(
                "evocade: %s reached %g, but networks learn best from about -1 to 1; give the "
                "observation space true bounds, or scale it with TransformObservation",
                self._names[largest],
                inputs[largest],
            )

    def _blame(self, turn: lib.Turn, exception: BaseException) -> None:
        self.exception = exception
        text = f"after reset(seed={self._seed}),\n{traceback.format_exc().rstrip()}"
        self._error = c.c_char_p(text.encode(errors="replace"))  # must outlive the callback
        turn.error = self._error
