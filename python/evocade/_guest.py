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
        self._turn_at = functools.cache(lib.Turn.from_address)
        self.table = lib.Plugin(
            abi=lib.PLUGIN_ABI,
            name=name.encode(),
            reset=lib.Reset(self._reset),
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
        self._senses = Senses(self._names)
        self._motions = Motions(
            [name.decode() for name in layout.action_names[: layout.actions]],
            [control.name.decode() for control in layout.ranges[: layout.controls]],
        )
        # The library uses only a few addresses, and a view costs more than all the rest of a step.
        self._inputs_at = functools.cache(lambda at: lib.floats_at(at, layout.inputs))
        self._action_at = functools.cache(lambda at: lib.floats_at(at, self._motions.size))
        self.table.step = lib.Step(self._stepper())

    def _open(self, address: int) -> None:
        setup = lib.Setup.from_address(address)
        if bool(setup.settings[0].number) != self._scale:
            self._adapt(not self._scale)
        setup.layout = self._layout

    def _reset(self, _setup: int, _state: int, seed: int, address: int) -> None:
        turn = self._turn_at(address)
        self._seed = seed & SEED_MASK
        try:
            observation, _ = self.env.reset(seed=self._seed)
            self._senses.write(observation, self._inputs_at(turn.observation))
        except BaseException as exception:
            self._blame(turn, exception)

    def _stepper(self) -> Callable[[int, int, int, int], None]:
        """The inner loop, so all that it needs is looked up beforehand."""
        turn_at, inputs_at, action_at = self._turn_at, self._inputs_at, self._action_at
        play, read, write = self.env.step, self._motions.read, self._senses.write
        as_it_is = self._senses.start is None and not self._senses.scaled
        array, plain_shape = np.ndarray, (len(self._names),) if as_it_is else None

        def step(_setup: int, _state: int, action: int, address: int) -> None:
            turn = turn_at(address)
            try:
                observation, turn.reward, terminated, truncated, _ = play(read(action_at(action)))
                inputs = inputs_at(turn.observation)
                if type(observation) is array and observation.shape == plain_shape:
                    inputs[...] = observation
                else:
                    write(observation, inputs)
                if terminated or truncated:
                    turn.terminated, turn.truncated = terminated, truncated
                    self._warn_of_large(inputs)
            except BaseException as exception:
                self._blame(turn, exception)

        return step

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
