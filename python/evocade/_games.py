"""Evocade's games as Gymnasium environments."""

import ctypes as c
import itertools
import weakref
from functools import partial
from typing import Any

import gymnasium
import numpy as np
from gymnasium.spaces import Box, Discrete, MultiDiscrete, Tuple
from numpy.typing import NDArray

from . import _library as lib
from ._decoder import ActionDecoder
from ._library import Floats, library

WHOLE_NUMBERS = (int, np.integer)


def _action_space(layout: lib.Layout, options: list[int]) -> gymnasium.Space[Any]:
    if layout.actions:
        return Discrete(layout.actions)
    bounds = [(control.low, control.high) for control in layout.ranges[: layout.controls]]
    if not options:
        return Box(*np.array(bounds, np.float32).T)
    if all(options):
        return MultiDiscrete(options)
    parts = zip(options, bounds, strict=True)
    return Tuple([Discrete(n) if n else Box(low, high, ()) for n, (low, high) in parts])


class GameEnv(gymnasium.Env[Floats, Any]):
    """A game with the settings that `evocade list GAME` shows.

    The reward is the game's shaped one. `info` has its "score" so far, and whether it is "won".
    """

    metadata = {"render_modes": ["rgb_array"], "render_fps": 30}

    def __init__(self, game: str, render_mode: str | None = None, **settings: Any) -> None:
        if render_mode not in (None, "rgb_array"):
            raise lib.BadInput(f'render_mode is {render_mode!r}, but must be "rgb_array" or None')
        self.render_mode = render_mode
        self._handle, self._turn = c.c_void_p(), lib.Turn()
        section = lib.to_json({"name": game, **settings}).encode()
        lib.check(library.evo_env_open(section, None, c.byref(self._handle)))
        weakref.finalize(self, library.evo_env_close, self._handle)
        if pace := library.evo_env_frames_per_second(self._handle):
            self.metadata = self.metadata | {"render_fps": pace}
        # Only a game that has begun can show whether it draws.
        lib.check(library.evo_env_reset(self._handle, c.c_uint64(), c.byref(self._turn)))
        if library.evo_env_draw(self._handle, c.byref(lib.Scene())) != lib.OK:
            if render_mode:
                raise lib.failure(lib.BAD_INPUT)
            self.metadata = self.metadata | {"render_modes": []}

        layout = library.evo_env_layout(self._handle).contents
        self.observation_space = Box(-lib.MAX_VALUE, lib.MAX_VALUE, (layout.inputs,))
        given = library.evo_env_options(self._handle)
        counts = given[: layout.controls] if given else []
        self.action_space = _action_space(layout, counts)
        self._choices = [layout.actions] if layout.actions else [n for n in counts if n]
        self._masked = library.evo_env_is_masked(self._handle)
        decoder = ActionDecoder([""] * layout.actions, [""] * layout.controls, counts)
        self._action = np.zeros(decoder.size, np.float32)
        self._read = decoder.reader(self._action)
        self._observation = lib.view_of(self._turn.observation, layout.inputs).copy
        action = lib.pointer_to(self._action)
        self._step = partial(library.evo_env_step, self._handle, action, c.byref(self._turn))
        self._plan = partial(library.evo_env_plan, self._handle, action)
        self._score = partial(library.evo_env_score, self._handle, None)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Floats, dict[str, Any]]:
        super().reset(seed=seed)
        key = c.c_uint64(int(self.np_random.integers(2**63)))
        lib.check(library.evo_env_reset(self._handle, key, c.byref(self._turn)))
        return self._observation(), self._info()

    def step(self, action: Any) -> tuple[Floats, float, bool, bool, dict[str, Any]]:
        turn = self._turn
        if isinstance(action, WHOLE_NUMBERS) and len(self._action) == 1:
            self._action[0] = action
        else:
            lib.fill(self._action, action, "the action")
        if status := self._step():
            raise lib.failure(status)
        return self._observation(), turn.reward, turn.terminated, turn.truncated, self._info()

    def action_masks(self) -> NDArray[np.bool_]:
        """Whether each action, or each option of each choice in turn, is legal now."""
        legal = np.ones(sum(self._choices), bool)
        if self._masked:
            legal = self._observation()[-legal.size :] > lib.LEGAL_ABOVE
            for choice in np.split(legal, np.cumsum(self._choices[:-1], dtype=int)):
                choice |= not choice.any()
        return legal

    def plan(self) -> Any:
        """The planner's next action. Ask once before each step."""
        lib.check(self._plan())
        return self._read()

    def render(self) -> Any:
        """It needs the pillow package."""
        if self.render_mode is None:
            return None
        from ._picture import paint

        scene = lib.Scene()
        lib.check(library.evo_env_draw(self._handle, c.byref(scene)))
        return paint(scene)

    def _info(self) -> dict[str, Any]:
        return {"score": self._score(), "won": self._turn.won}


def register_games() -> None:
    """double-pole becomes evocade/DoublePole-v0."""
    # Gymnasium 1.0 has no autoreset modes, so there make_vec keeps to a SyncVectorEnv.
    vector = "evocade._vector:GameVectorEnv" if hasattr(gymnasium.vector, "AutoresetMode") else None
    for name in itertools.takewhile(bool, map(library.evo_env_name, itertools.count())):
        game = name.decode()
        title = game.title().replace("-", "")
        gymnasium.register(
            f"evocade/{title}-v0",
            "evocade:GameEnv",
            vector_entry_point=vector,
            kwargs={"game": game},
        )
