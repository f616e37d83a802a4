"""A Gymnasium environment as a plugin's table."""

import ctypes as c
import functools
from typing import Any

import numpy as np

from . import _library as lib
from ._identity import describe
from ._making import OLD_GYM, Env, EnvSource, make, remake
from ._python_game import PythonGame
from ._spaces import ActionDecoder, ObservationEncoder, input_names, layout_of, names_as_trained
from ._vector_game import VectorGame
from ._vector_table import VectorTable

SEED_MASK = 2**31 - 1  # many simulators take no more
LARGE_INPUT = 100


def _unpack_slowly(answer: Any) -> tuple[Any, float, Any, Any]:
    """A step's answer whose reward is no plain number."""
    if len(answer) == 4:
        raise lib.BadInput(f"the environment {OLD_GYM}")
    observation, reward, terminated, truncated, _ = answer
    numbers = np.asarray(reward)
    if numbers.size != 1 or numbers.dtype.kind not in "biuf":
        raise lib.BadInput(f"the reward is {reward!r}, but must be one number")
    return observation, numbers.item(), terminated, truncated


class EnvGame(PythonGame):
    def __init__(self, source: EnvSource, env: Env) -> None:
        self._source, self.env = source, env
        self._seed = 0
        self._warned = self._played = False
        self._names: list[str] = []
        self._naming: object = None  # what the names were made from
        spec = self.env.spec
        name = (
            source
            if isinstance(source, str)
            else spec.id
            if spec
            else type(self.env.unwrapped).__name__
        )
        table = lib.Plugin(
            abi=lib.PLUGIN_ABI,
            name=name.encode(),
            parameters=(lib.Parameter * 2)(lib.Parameter(b"scale", usual=1, min=0, max=1)),
            open=lib.Open(self._open),
            slow=True,  # one episode at a time, so one environment is enough
        )
        try:
            super().__init__(table, describe(self.env))
            self._adapt(input_names(self.env.observation_space, scale=True))
        except BaseException:
            self.env.close()
            raise

    def close(self) -> None:
        self.env.close()

    def _adapt(self, names: list[str]) -> None:
        if names == self._names:
            return
        self._names = names
        layout = self._layout = layout_of(names, self.env.action_space)
        self._bind(ObservationEncoder(names), ActionDecoder.of_layout(layout))

    def _open(self, address: int) -> int | None:
        """The library calls it again for a new copy, and for the scaling that an agent knows."""
        setup = lib.Setup.from_address(address)
        try:
            if self._played:
                self.env, self._played = remake(self._source, self.env), False
            trained, scale = setup.layout.input_names, bool(setup.settings[0].number)
            naming = c.cast(trained, c.c_void_p).value, scale
            if naming != self._naming:
                space, self._naming = self.env.observation_space, naming
                given = (
                    [name.decode() for name in trained[: setup.layout.inputs]] if trained else []
                )
                self._adapt(names_as_trained(space, given) if given else input_names(space, scale))
        except BaseException as exception:
            return self._keep_error(exception)
        setup.layout = self._layout
        return None

    def _bind(self, encoder: ObservationEncoder, decoder: ActionDecoder) -> None:
        """Sets the table's inner loop, for which all is looked up beforehand."""

        @functools.cache  # the library uses only a few addresses, and a state keeps its inputs
        def reach(_state: int, action: int, address: int) -> tuple[Any, ...]:
            turn = lib.Turn.from_address(address)
            inputs = lib.view_of(turn.observation, len(self._names))
            read = decoder.reader(lib.view_of(action, decoder.size)) if action else None
            return turn, inputs, encoder.writer(inputs), read

        def reset(_setup: int, state: int, seed: int, address: int) -> None:
            turn, _, write, _ = reach(state, 0, address)
            self._seed, self._played = seed & SEED_MASK, True
            try:
                answer = self.env.reset(seed=self._seed)
                if not isinstance(answer, tuple | list) or len(answer) != 2:
                    raise lib.BadInput(f"the environment {OLD_GYM}")
                write(answer[0])
            except BaseException as exception:
                self._blame(turn, exception)

        def step(_setup: int, state: int, action: int, address: int) -> None:
            turn, inputs, write, read = reach(state, action, address)
            try:
                answer = self.env.step(read())
                try:
                    observation, turn.reward, terminated, truncated, _ = answer
                except (TypeError, ValueError):
                    observation, turn.reward, terminated, truncated = _unpack_slowly(answer)
                write(observation)
                if terminated or truncated:
                    turn.terminated, turn.truncated = bool(terminated), bool(truncated)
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
        turn.error = self._keep_error(exception, f"after reset(seed={self._seed}),\n")


def open_game(source: EnvSource) -> PythonGame:
    made = make(source)
    return VectorTable(made) if isinstance(made, VectorGame) else EnvGame(source, made)
