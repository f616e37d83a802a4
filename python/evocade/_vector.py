"""Evocade's games as Gymnasium vector environments, which step in SIMD lanes."""

import ctypes as c
import weakref
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
from gymnasium.utils import seeding
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from . import _library as lib
from ._games import WHOLE_NUMBERS, GameEnv
from ._library import BadInput, Floats, library

Flags = NDArray[np.bool_]
Infos = dict[str, Any]
Seeds = int | Sequence[int | None] | None


def whole_number(value: Any, name: str, most: int) -> int:
    if isinstance(value, bool) or not isinstance(value, WHOLE_NUMBERS) or not 1 <= value <= most:
        raise BadInput(f"{name} is {value!r}, but must be a whole number from 1 to {most:,}")
    return int(value)


def generator_words(seed: int | None) -> c.Array[c.c_uint64]:
    """The state of the generator that Gymnasium gives an environment for this seed."""
    state = seeding.np_random(seed)[0].bit_generator.state["state"]
    return (c.c_uint64 * 4)(*divmod(state["state"], 2**64), *divmod(state["inc"], 2**64))


class GameVectorEnv(VectorEnv[Floats, Any, NDArray[Any]]):
    """Gives what a SyncVectorEnv of `GameEnv`s does for the same seeds and actions."""

    def __init__(
        self,
        game: str,
        num_envs: int = 1,
        render_mode: str | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        max_episode_steps: int | None = None,
        **settings: Any,
    ) -> None:
        self._handle = c.c_void_p()
        self._free = weakref.finalize(self, library.evo_vector_env_close, self._handle)
        self.num_envs = count = whole_number(num_envs, "num_envs", lib.MAX_ENVS)
        limit = 0
        if max_episode_steps not in (None, -1):  # both mean no limit to gymnasium.make
            limit = whole_number(max_episode_steps, "max_episode_steps", 2**31 - 1)
        try:
            self.autoreset_mode = AutoresetMode(autoreset_mode)
        except ValueError:
            modes = ", ".join(repr(mode.value) for mode in AutoresetMode)
            raise BadInput(
                f"autoreset_mode is {autoreset_mode!r}, but must be one of {modes}"
            ) from None
        section = lib.to_json({"name": game, **settings}).encode()
        lib.check(library.evo_vector_env_open(section, count, limit, c.byref(self._handle)))

        single = GameEnv(game, render_mode, **settings)
        self.render_mode = render_mode
        self.metadata = single.metadata | {"autoreset_mode": self.autoreset_mode}
        self.single_observation_space = single.observation_space
        self.single_action_space = single.action_space
        self.observation_space = batch_space(single.observation_space, count)
        self.action_space = batch_space(single.action_space, count)

        self._actions = np.zeros(self.action_space.shape or (), np.float32)
        self._observations = np.zeros(self.observation_space.shape or (), np.float32)
        self._rewards, self._scores = np.zeros((2, count))
        self._terminated, self._truncated, self._won = np.zeros((3, count), bool)
        self._all = np.ones(count, bool)
        self._seeded = False
        turns = lib.Turns(
            observations=self._observations.ctypes.data,
            rewards=self._rewards.ctypes.data,
            scores=self._scores.ctypes.data,
            terminated=self._terminated.ctypes.data,
            truncated=self._truncated.ctypes.data,
            won=self._won.ctypes.data,
        )
        self._turns = c.byref(turns)
        actions = lib.pointer_to(self._actions)
        self._step = partial(library.evo_vector_env_step, self._handle, actions, self._turns)

    def reset(
        self, *, seed: Seeds = None, options: dict[str, Any] | None = None
    ) -> tuple[Floats, Infos]:
        """`options["reset_mask"]` chooses the environments; without it, all are reset."""
        self._refuse_if_closed()
        seeds = self._seeds(seed)
        mask = self._mask(options["reset_mask"]) if options and "reset_mask" in options else None
        if isinstance(seed, WHOLE_NUMBERS):
            super().reset(seed=int(seed))
        for n, one in enumerate(seeds):
            if not self._seeded or (one is not None and (mask is None or mask[n])):
                lib.check(library.evo_vector_env_seed(self._handle, n, generator_words(one)))
        self._seeded = True
        self._reset(mask)
        return self._observations.copy(), self._infos(mask)

    def step(self, actions: Any) -> tuple[Floats, NDArray[np.float64], Flags, Flags, Infos]:
        self._refuse_if_closed()
        self._take(actions)
        if self.autoreset_mode is AutoresetMode.DISABLED:
            self._refuse_if_any_ended()
        if status := self._step():
            raise lib.failure(status)
        results = self._rewards.copy(), self._terminated.copy(), self._truncated.copy()
        finals = self._reset_ended() if self.autoreset_mode is AutoresetMode.SAME_STEP else {}
        return self._observations.copy(), *results, self._infos() | finals

    def render(self) -> tuple[Any, ...]:
        """A picture of each environment. It needs the pillow package."""
        self._refuse_if_closed()
        if self.render_mode is None:
            return (None,) * self.num_envs
        from ._picture import paint

        scene, pictures = lib.Scene(), []
        for n in range(self.num_envs):
            lib.check(library.evo_vector_env_draw(self._handle, n, c.byref(scene)))
            pictures.append(paint(scene))
        return tuple(pictures)

    def close_extras(self, **_: Any) -> None:
        self._free()

    def _refuse_if_closed(self) -> None:
        if not self._free.alive:
            raise BadInput("the environments are closed")

    def _refuse_if_any_ended(self) -> None:
        if (ended := self._terminated | self._truncated).any():
            raise BadInput(
                f"environment {ended.argmax()}: the episode is over and autoreset is disabled; "
                'reset it with options={"reset_mask": ...}'
            )

    def _seeds(self, seed: Any) -> list[int | None]:
        count = self.num_envs
        if seed is None:
            return [None] * count
        seeds = range(int(seed), int(seed) + count) if isinstance(seed, WHOLE_NUMBERS) else seed
        if not isinstance(seeds, Sequence | np.ndarray) or len(seeds) != count:
            raise BadInput(f"seed must be None, a whole number or a list of {count} of those")
        for one in seeds:
            if one is not None and (not isinstance(one, WHOLE_NUMBERS) or one < 0):
                raise BadInput(f"a seed is {one!r}, but must be None or a whole number from 0")
        return [None if one is None else int(one) for one in seeds]

    def _mask(self, given: Any) -> Flags:
        mask = np.array(given)
        if mask.dtype != bool or mask.shape != self._all.shape:
            raise BadInput(f"reset_mask must be an array of {self.num_envs} booleans")
        return mask

    def _take(self, actions: Any) -> None:
        wanted = self._actions.shape
        try:
            array = np.asarray(actions)
            # One number each may come as a row or as a column.
            if self._actions.size == self.num_envs and array.shape[1:] in ((), (1,)):
                array = array.reshape(wanted) if array.size == self.num_envs else array
            if array.shape == wanted:
                np.copyto(self._actions, array)
                return
        except (TypeError, ValueError):
            raise BadInput(f"the actions must be numbers, in the shape {wanted}") from None
        raise BadInput(f"the actions have the shape {array.shape}, but must have {wanted}")

    def _reset(self, mask: Flags | None) -> None:
        chosen = None if mask is None else lib.pointer_to(mask)
        lib.check(library.evo_vector_env_reset(self._handle, chosen, self._turns))

    def _reset_ended(self) -> Infos:
        """Returns the infos that hold those episodes' last observations and infos."""
        ended = self._terminated | self._truncated
        if not ended.any():
            return {}
        last = np.full(self.num_envs, None, object)
        for n, observation in zip(np.flatnonzero(ended), self._observations[ended], strict=True):
            last[n] = observation
        infos = self._infos(ended)
        self._reset(ended)
        return {
            "final_obs": last,
            "_final_obs": ended,
            "final_info": infos,
            "_final_info": ended.copy(),
        }

    def _infos(self, mask: Flags | None = None) -> Infos:
        if mask is None:
            mask, scores, won = self._all, self._scores.copy(), self._won.copy()
        else:
            scores, won = np.where(mask, self._scores, 0), self._won & mask
        return {"score": scores, "_score": mask.copy(), "won": won, "_won": mask.copy()}
