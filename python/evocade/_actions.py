"""An action space as the library's actions or controls."""

import ctypes as c
from typing import Any

import numpy as np
from gymnasium import Space
from gymnasium.spaces import Box, Discrete, MultiBinary, MultiDiscrete

from ._decoder import ActionDecoder, ActionPart
from ._library import MAX_VALUE, BadInput, Layout, Plugin, Range, Setup, texts
from ._parts import Path, flat, limit, name_of, parts_of

MAX_OUTPUTS, MAX_CONTROLS = 1024, 64
CURE = "give it such a space with gymnasium.wrappers.TransformAction"


def _part(path: Path, space: Space[Any]) -> ActionPart:
    name = name_of("action", path)
    if isinstance(space, Box):
        if space.low.dtype.kind != "f" or (np.abs([space.low, space.high]) > MAX_VALUE).any():
            raise BadInput(
                f"the space of {name} is {space}, but a Box must hold floats and have bounds, "
                f"within ±{MAX_VALUE:g}; {CURE}"
            )
        return ActionPart(path, space.shape)
    if isinstance(space, Discrete):
        options, starts, shape = [int(space.n)], [int(space.start)], tuple[int, ...]()
    elif isinstance(space, MultiDiscrete):
        options, starts, shape = flat(space.nvec), flat(space.start), space.shape
    elif isinstance(space, MultiBinary):
        shape = space.shape
        options, starts = flat(np.full(shape, 2)), flat(np.zeros(shape))
    else:
        raise BadInput(
            f"the space of {name} is {space}, but must be a Box, Discrete, MultiDiscrete, "
            f"MultiBinary, Dict or Tuple; {CURE}"
        )
    if 1 in options:
        raise BadInput(f"the space of {name} is {space}, but a choice needs two options; {CURE}")
    return ActionPart(path, shape, options, starts, str(space.dtype))


def _bounds(part: ActionPart, space: Space[Any]) -> list[tuple[float, float]]:
    if not isinstance(space, Box):
        return [(0, 0)] * part.size
    # Rounded inward, so that no action lies outside a space of doubles.
    low, high = space.low.astype(np.float32), space.high.astype(np.float32)
    low = np.where(low < space.low, np.nextafter(low, high), low)
    high = np.where(high > space.high, np.nextafter(high, low), high)
    return list(zip(low.ravel().tolist(), high.ravel().tolist(), strict=True))


class Actions:
    """It owns what a table points to, so it must outlive the table's use."""

    def __init__(self, space: Space[Any]) -> None:
        self._layout, self._options = Layout(), c.POINTER(c.c_int)()
        if isinstance(space, Discrete):
            self._take_actions(int(space.start), int(space.n))
        else:
            self._take_controls(list(parts_of(space, "action")))

    def _take_actions(self, start: int, count: int) -> None:
        limit(count, MAX_OUTPUTS, "discrete actions")
        names = [f"action = {start + i}" for i in range(count)]
        self._layout.actions, self._layout.action_names = count, texts(names)
        self._layout.idle_action = -start if 0 <= -start < count else 0
        self.decoder = ActionDecoder(names, [])

    def _take_controls(self, spaces: list[tuple[Path, Space[Any]]]) -> None:
        parts = [_part(path, space) for path, space in spaces]
        limit(sum(part.size for part in parts), MAX_CONTROLS, "numbers in an action")
        options = [n for part in parts for n in part.options or [0] * part.size]
        limit(sum(n or 1 for n in options), MAX_OUTPUTS, "options and controls in an action")
        names = [name for part in parts for name in part.names()]
        bounds = [x for part, (_, s) in zip(parts, spaces, strict=True) for x in _bounds(part, s)]
        ranges = [Range(name.encode(), *pair) for name, pair in zip(names, bounds, strict=True)]
        self._layout.controls, self._layout.ranges = len(ranges), (Range * len(ranges))(*ranges)
        if any(options):
            self._options = c.cast((c.c_int * len(options))(*options), c.POINTER(c.c_int))
        self.decoder = ActionDecoder([], names, options)

    def lay_out(self, target: Plugin | Setup, inputs: "c.Array[c.c_char_p]", masked: bool) -> None:
        """`inputs` are their names, and then NULL."""
        target.layout, target.options, target.masked = self._layout, self._options, masked
        target.layout.inputs, target.layout.input_names = len(inputs) - 1, inputs
