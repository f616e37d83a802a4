"""A Gymnasium environment as a plugin's table."""

import functools
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, cast

import numpy as np

from . import _library as lib
from ._actions import Actions
from ._bounds_scaling import scaled_as, scaled_by_bounds
from ._encoder import ObservationEncoder
from ._identity import describe
from ._inputs import input_names
from ._making import OLD_GYM, Env, EnvSource, make, remake
from ._mask_sources import has_mask_in_info, has_mask_method, mask_reader
from ._python_game import PythonGame
from ._vector_game import VectorGame
from ._vector_table import VectorTable

SEED_MASK = 2**31 - 1  # many simulators take no more


def _unpack_slowly(answer: Any) -> tuple[Any, float, Any, Any, Any]:
    """A step's answer whose reward is no plain number."""
    if len(answer) == 4:
        raise lib.BadInput(f"the environment {OLD_GYM}")
    observation, reward, terminated, truncated, info = answer
    numbers = np.asarray(reward)
    if numbers.size != 1 or numbers.dtype.kind not in "biuf":
        raise lib.BadInput(f"the reward is {reward!r}, but must be one number")
    return observation, numbers.item(), terminated, truncated, info


class _Inputs:
    """Those of the observation, and then those of a mask that is no part of it."""

    def __init__(self, observed: list[str], mask: list[str]) -> None:
        self.encoder, self.names = ObservationEncoder(observed), lib.texts(observed + mask)
        self.size, self.has_own_mask = len(observed + mask), bool(mask)


@dataclass
class _Copy:
    """The environment of one opened setup."""

    env: Env
    inputs: _Inputs
    played: bool = False
    seed: int = 0


class EnvGame(PythonGame):
    """The library may open it several times at once, and each setup has its own environment."""

    def __init__(
        self, source: EnvSource, env: Env, description: dict[str, Any] | None = None
    ) -> None:
        """`env` is one that `source` has made. It is closed if it is refused."""
        self._source = source
        spec, given_id = env.spec, source if isinstance(source, str) else None
        table = lib.Plugin(
            abi=lib.PLUGIN_ABI,
            name=(given_id or (spec.id if spec else type(env.unwrapped).__name__)).encode(),
            # Runs of 0.2.0 have this among their settings.
            parameters=(lib.Parameter * 2)(lib.Parameter(b"scale", usual=1, min=0, max=1)),
            open=lib.Open(self._open),
            close=lib.Close(self._close),
            slow=True,  # one episode at a time, so one environment is enough
        )
        try:
            super().__init__(table, description or describe(env), given_id)
            played = self._read_spaces(env)
        except BaseException:
            env.close()
            raise
        self._inputs_for = functools.cache(self._choose_inputs)
        self._copies: dict[int, _Copy] = {}  # by the setup's data
        self._spare = [_Copy(env, self._inputs_for(None, False), played)]
        self._bind()

    def close(self) -> None:
        for copy in [*self._copies.values(), *self._spare]:
            copy.env.close()

    def switch_to(self, source: Callable[[], Env]) -> None:
        """Makes all later environments by `source`, and those in use anew."""
        for copy in self._copies.values():
            copy.env = remake(source, copy.env)
        self._source = source
        self._forget_addresses()

    def _read_spaces(self, env: Env) -> bool:
        """Returns whether that took a reset."""
        self._space, self._actions = env.observation_space, Actions(env.action_space)
        mask = self._actions.decoder.mask
        self._observed, self._observes_mask = input_names(self._space, mask)
        may_have_own = bool(mask.size) and not self._observes_mask
        probed = may_have_own and not has_mask_method(env)
        has_own = has_mask_in_info(env) if probed else may_have_own
        self._mask_names = mask.names() if has_own else []
        return probed

    def _choose_inputs(self, trained: tuple[bytes, ...] | None, by_bounds: bool) -> _Inputs:
        """`trained` are the names of an agent's inputs; none at all stands for those of 0.2.0."""
        observed = self._observed
        if trained == ():
            return _Inputs(scaled_by_bounds(observed, self._space) if by_bounds else observed, [])
        if trained and len(trained) == len(observed):
            return _Inputs(scaled_as(observed, [name.decode() for name in trained]), [])
        return _Inputs(observed, self._mask_names)

    def _open(self, address: int) -> int | None:
        """The library calls it again for a new copy, and for the inputs that an agent knows."""
        setup = lib.Setup.from_address(address)
        try:
            names = setup.layout.input_names
            trained = tuple(names[: setup.layout.inputs]) if names else None
            inputs = self._inputs_for(trained, trained == () and bool(setup.settings[0].number))
            if not self._spare:
                self._spare.append(_Copy(cast(Env, make(self._source)), inputs))
            copy = self._spare[-1]
            if copy.played:
                copy.env, copy.played = remake(self._source, copy.env), False
        except BaseException as exception:
            return self._keep_error(exception)
        copy.inputs, setup.data = inputs, id(copy)
        self._copies[id(copy)] = self._spare.pop()
        self._actions.lay_out(setup, inputs.names, self._observes_mask or inputs.has_own_mask)
        self._forget_addresses()
        return None

    def _close(self, address: int) -> None:
        """The environment stays open, since the source may give that very one again."""
        self._spare.append(self._copies.pop(lib.Setup.from_address(address).data))

    def _mask_writer(self, copy: _Copy, inputs: lib.Floats) -> Callable[[Any], None] | None:
        if not copy.inputs.has_own_mask:
            return None
        read, mask = mask_reader(copy.env), self._actions.decoder.mask
        flags = inputs[-mask.size :]
        return lambda info: mask.write(read(info), flags)

    def _bind(self) -> None:
        """Sets the table's inner loop, for which all is looked up beforehand."""
        decoder = self._actions.decoder

        @functools.cache  # the library uses only a few addresses, and a state keeps its inputs
        def reach(setup: int, _state: int, action: int, address: int) -> tuple[Any, ...]:
            copy = self._copies[lib.Setup.from_address(setup).data]
            turn = lib.Turn.from_address(address)
            inputs = lib.view_of(turn.observation, copy.inputs.size)
            read = decoder.reader(lib.view_of(action, decoder.size)) if action else None
            write = copy.inputs.encoder.writer(inputs)
            return copy, turn, write, self._mask_writer(copy, inputs), read

        def reset(setup: int, state: int, seed: int, address: int) -> None:
            copy, turn, write, write_mask, _ = reach(setup, state, 0, address)
            copy.seed, copy.played = seed & SEED_MASK, True
            try:
                answer = copy.env.reset(seed=copy.seed)
                if not isinstance(answer, tuple | list) or len(answer) != 2:
                    raise lib.BadInput(f"the environment {OLD_GYM}")
                write(answer[0])
                if write_mask:
                    write_mask(answer[1])
            except BaseException as exception:
                self._blame(copy, turn, exception)

        def step(setup: int, state: int, action: int, address: int) -> None:
            copy, turn, write, write_mask, read = reach(setup, state, action, address)
            try:
                answer = copy.env.step(read())
                try:
                    observation, turn.reward, terminated, truncated, info = answer
                except (TypeError, ValueError):
                    observation, turn.reward, terminated, truncated, info = _unpack_slowly(answer)
                write(observation)
                if terminated or truncated:
                    turn.terminated, turn.truncated = bool(terminated), bool(truncated)
                    if write_mask:  # DQN reads it after a truncation, but many games give none
                        with suppress(Exception):
                            write_mask(info)
                elif write_mask:
                    write_mask(info)
            except BaseException as exception:
                self._blame(copy, turn, exception)

        self.table.reset, self.table.step = lib.Reset(reset), lib.Step(step)
        self._forget_addresses = reach.cache_clear

    def _blame(self, copy: _Copy, turn: lib.Turn, exception: BaseException) -> None:
        turn.error = self._keep_error(exception, f"after reset(seed={copy.seed}),\n")


def open_game(source: EnvSource) -> PythonGame:
    made = make(source)
    return VectorTable(made) if isinstance(made, VectorGame) else EnvGame(source, made)
