"""Turns the library's actions into an environment's, going only by their names."""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ._library import Floats
from ._masks import MaskFormat
from ._parts import (
    INDEX,
    PATH,
    Path,
    Shape,
    assembler,
    elements,
    group_by_part,
    name_of,
    parse_path,
    shape_up_to,
)

NAME = re.compile(
    rf"action{PATH}{INDEX}?(?: from (?P<start>-?\d+))?(?: as (?P<type>u?int(?:8|16|32|64)))?"
)


@dataclass
class ActionPart:
    """A Box; or with `options`, a choice for each element. One choice alone is a Discrete."""

    path: Path
    shape: Shape
    options: list[int] = field(default_factory=list)
    starts: list[int] = field(default_factory=list)  # the value of each choice's first option
    dtype: str = "int64"  # of choices

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    def names(self) -> list[str]:
        """Of its controls, such as `action["move"][1] from -1 as int8`."""
        name = name_of("action", self.path)
        if not self.options:
            return elements(name, self.shape)
        names = elements(name, self.shape) if self.shape else [name]
        kind = "" if self.dtype == "int64" else f" as {self.dtype}"
        starts = (f" from {start}" if start else "" for start in self.starts)
        return [name + start + kind for name, start in zip(names, starts, strict=True)]

    def read_rows(self, actions: Floats) -> Any:
        if not self.options:
            return actions.reshape(-1, *self.shape).copy()
        values = actions.astype(np.int64)
        values = values + self.starts if any(self.starts) else values
        return values.astype(self.dtype, copy=False).reshape(-1, *self.shape)

    def reader(self, action: Floats) -> Callable[[], Any]:
        if not self.options:
            return action.reshape(self.shape).copy
        if self.shape:
            return lambda: self.read_rows(action[None])[0]
        start, numbers = self.starts[0], action.data
        return lambda: int(numbers[0]) + start


def _parts_by_name(controls: list[str], options: list[int]) -> list[ActionPart]:
    """None if these are not all our formulas."""
    parts, first = [], 0
    for group in group_by_part(NAME, controls):
        part = ActionPart(parse_path(group[0]["path"]), shape_up_to(group[-1]["index"]))
        own, first = options[first : first + len(group)], first + len(group)
        if all(own):
            part.options, part.starts = own, [int(match["start"] or 0) for match in group]
            part.dtype = group[0]["type"] or part.dtype
        if part.size != len(group) or any(own) != all(own):
            return []
        parts.append(part)
    return parts if [name for part in parts for name in part.names()] == controls else []


def _parts_by_kind(options: list[int]) -> list[ActionPart]:
    """For a game in C: one array, or a tuple if only some controls are choices."""
    if all(options):
        return [ActionPart((), (len(options),), options, [0] * len(options))]
    if not any(options):
        return [ActionPart((), (len(options),))]
    return [ActionPart((i,), (), [n] if n else [], [0]) for i, n in enumerate(options)]


class ActionDecoder:
    """It takes the names of the discrete actions, or else those of the controls.

    options: for each control, how many it chooses among, or 0 if it is continuous.
    """

    def __init__(
        self, actions: list[str], controls: list[str], options: Sequence[int] = ()
    ) -> None:
        counts = list(options) or [0] * len(controls)
        named = _parts_by_name(controls, counts)
        if actions:
            first = re.fullmatch(r"action = (-?\d+)", actions[0])
            named = [ActionPart((), (), [len(actions)], [int(first[1]) if first else 0])]
        self.parts = named or _parts_by_kind(counts)
        #: Whether the parts are those of the game's own space.
        self.named = bool(named)
        self.size = sum(part.size for part in self.parts)
        choices = [part for part in self.parts if part.options]
        self.mask = MaskFormat(sum(sum(x.options) for x in choices), [x.path for x in choices])
        self._assemble = assembler([part.path for part in self.parts])
        ends = np.cumsum([part.size for part in self.parts]).tolist()
        self._spans = [(x, slice(n - x.size, n)) for x, n in zip(self.parts, ends, strict=True)]

    def read_rows(self, actions: Floats) -> Any:
        """With a row for each episode in each part."""
        return self._assemble(part.read_rows(actions[:, span]) for part, span in self._spans)

    def reader(self, action: Floats) -> Callable[[], Any]:
        """A function that gives the action which this array holds. It runs at every step."""
        readers = [part.reader(action[span]) for part, span in self._spans]
        if not self.parts[0].path:
            return readers[0]
        return lambda: self._assemble(read() for read in readers)
