"""Up to 0.2.0, inputs were scaled by the Box's bounds. Runs and agents of that time still are.

Such an input has a name like `(observation[1] - 127.5) * 0.007843138`.
"""

import re
from typing import Any

import numpy as np
from gymnasium import Space
from gymnasium.spaces import Box

from ._library import MAX_VALUE, Floats

FORMULA = re.compile(r"\(observation\[[\d,]*\] - ([-+.e\d]+)\) \* ([-+.e\d]+)")
# An input was brought to -1..1 if its bounds were narrower or reached farther than these.
NARROW, FAR = 0.5, 16
UNBOUNDED = 1e5


def scaling_in(names: list[str]) -> tuple[Floats, Floats] | None:
    """The centres and the gains."""
    formulas = [FORMULA.fullmatch(name) for name in names]
    if not any(formulas):
        return None
    centres, gains = np.array([f.groups() if f else (0, 1) for f in formulas], float).T
    return centres.astype(np.float32), gains.astype(np.float32)


def scaled_as(names: list[str], trained: list[str]) -> list[str]:
    """With the scaling of an agent whose inputs have the names `trained`."""
    formulas = map(FORMULA.fullmatch, trained)
    return [
        scaled if f and FORMULA.fullmatch(scaled := f"({name} - {f[1]}) * {f[2]}") else name
        for name, f in zip(names, formulas, strict=True)
    ]


def _scaled(name: str, low: float, high: float) -> str:
    reach, span = max(abs(low), abs(high)), high - low
    if reach >= UNBOUNDED or span < 1 / MAX_VALUE or (span >= NARROW and reach <= FAR):
        return name
    return f"({name} - {np.float32((low + high) / 2)!s}) * {np.float32(2 / span)!s}"


def scaled_by_bounds(names: list[str], space: Space[Any]) -> list[str]:
    """For a lone checkpoint of 0.2.0, which has no names."""
    if not isinstance(space, Box) or space.low.size != len(names):
        return names
    bounds = (bound.ravel().astype(float).tolist() for bound in (space.low, space.high))
    return list(map(_scaled, names, *bounds))
