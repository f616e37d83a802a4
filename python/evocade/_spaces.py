"""Between Gymnasium's spaces and a network's inputs and outputs.

Each input and action is named by its formula, such as `(observation[1] - 127.5) * 0.007843138`,
`observation == 3` or `action = -1`. Every export carries those names, so an agent needs no
environment to read them back.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np
from gymnasium import Space
from gymnasium.spaces import Box, Discrete

from ._library import MAX_VALUE, BadInput, Floats, Layout, Range, fill, texts

MAX_INPUTS, MAX_ACTIONS, MAX_CONTROLS = 16384, 1024, 64
# An input is brought to -1..1 if its bounds are narrower or reach farther than these.
NARROW, FAR = 0.5, 16
UNBOUNDED = 1e5  # a bound from here on says nothing of the usual values
FORMULA = re.compile(r"\(observation\[[\d,]*\] - ([-+.e\d]+)\) \* ([-+.e\d]+)")


def _elements(word: str, shape: tuple[int, ...]) -> Iterator[str]:
    return (f"{word}[{','.join(map(str, index))}]" for index in np.ndindex(shape))


def _shape_of(word: str, names: list[str]) -> tuple[int, ...]:
    """The reverse of _elements. Other names are a flat list."""
    last = re.search(rf"\b{word}\[([\d,]*)\]", names[-1])
    shape = tuple(int(i) + 1 for i in last[1].split(",") if i) if last else (len(names),)
    return shape if np.prod(shape) == len(names) else (len(names),)


def _start_of(prefix: str, names: list[str]) -> int | None:
    first = re.fullmatch(rf"{prefix}(-?\d+)", names[0])
    return int(first[1]) if first else None


def _choices(prefix: str, space: "Discrete[Any]") -> list[str]:
    return [f"{prefix}{int(space.start) + i}" for i in range(space.n)]


def _limit(count: int, most: int, what: str) -> None:
    if not 1 <= count <= most:
        raise BadInput(f"the environment has {count} {what}, but must have 1 to {most}")


def _scaled(name: str, low: float, high: float) -> str:
    reach, span = max(abs(low), abs(high)), high - low
    if reach >= UNBOUNDED or span < 1 / MAX_VALUE or (span >= NARROW and reach <= FAR):
        return name
    return f"({name} - {np.float32((low + high) / 2)!s}) * {np.float32(2 / span)!s}"


def input_names(space: Space[Any], scale: bool) -> list[str]:
    if isinstance(space, Discrete):
        _limit(int(space.n), MAX_INPUTS, "discrete observations")
        return _choices("observation == ", space)
    if not isinstance(space, Box):
        raise BadInput(
            f"the observation space is {space}, but must be a Box or Discrete; wrap the "
            "environment in gymnasium.wrappers.FlattenObservation"
        )
    _limit(space.low.size, MAX_INPUTS, "numbers in an observation")
    names = _elements("observation", space.shape)
    bounds = (bound.ravel().astype(float).tolist() for bound in (space.low, space.high))
    return list(map(_scaled, names, *bounds) if scale else names)


def names_as_trained(space: Space[Any], trained: list[str]) -> list[str]:
    """With the scaling of an agent whose inputs have the names `trained`."""
    formulas = map(FORMULA.fullmatch, trained)
    return [
        f"({name} - {formula[1]}) * {formula[2]}" if formula and isinstance(space, Box) else name
        for name, formula in zip(input_names(space, scale=False), formulas, strict=True)
    ]


def _ranges(space: Box) -> list[Range]:
    _limit(space.low.size, MAX_CONTROLS, "numbers in an action")
    if space.low.dtype.kind != "f" or float(np.abs([space.low, space.high]).max()) > MAX_VALUE:
        raise BadInput(
            f"the action space is {space}, but a Box must hold floats and have bounds, within "
            f"±{MAX_VALUE:g}; give it such a space with gymnasium.wrappers.TransformAction"
        )
    # Rounded inward, so that no action lies outside a space of doubles.
    low, high = space.low.astype(np.float32), space.high.astype(np.float32)
    low = np.where(low < space.low, np.nextafter(low, high), low)
    high = np.where(high > space.high, np.nextafter(high, low), high)
    names = map(str.encode, _elements("action", space.shape))
    return list(map(Range, names, low.flat, high.flat))


def layout_of(inputs: list[str], space: Space[Any]) -> Layout:
    """`space` is that of the actions."""
    layout = Layout(len(inputs), texts(inputs))
    if isinstance(space, Discrete):
        _limit(int(space.n), MAX_ACTIONS, "discrete actions")
        layout.actions, layout.action_names = int(space.n), texts(_choices("action = ", space))
        layout.idle_action = -int(space.start) if 0 in space else 0
    elif isinstance(space, Box):
        ranges = _ranges(space)
        layout.controls, layout.ranges = len(ranges), (Range * len(ranges))(*ranges)
    else:
        raise BadInput(
            f"the action space is {space}, but must be a Box or Discrete; give it such a space "
            "with gymnasium.wrappers.TransformAction"
        )
    return layout


class ObservationEncoder:
    """Turns observations into the inputs that have these names."""

    def __init__(self, names: list[str]) -> None:
        self.start = _start_of("observation == ", names)  # None for a Box
        self.shape = _shape_of("observation", names)
        formulas = [FORMULA.fullmatch(name) for name in names]
        self.scaled = any(formulas)
        self.centre = np.array([float(f[1]) if f else 0 for f in formulas], np.float32)
        self.gain = np.array([float(f[2]) if f else 1 for f in formulas], np.float32)

    def writer(self, inputs: Floats) -> Callable[[Any], None]:
        """A function from an observation into this array. It runs at every step."""
        shape, shaped, centre, gain = self.shape, inputs.reshape(self.shape), self.centre, self.gain
        start, array = self.start or 0, np.ndarray

        def copy(observation: Any) -> None:
            if type(observation) is array and observation.shape == shape:
                shaped[...] = observation
            else:
                fill(inputs, observation, "the observation")

        def scale(observation: Any) -> None:
            copy(observation)
            np.multiply(np.subtract(inputs, centre, inputs), gain, inputs)

        def mark(observation: Any) -> None:
            index = int(observation) - start
            if not 0 <= index < inputs.size:
                allowed = f"{start} to {start + inputs.size - 1}"
                raise BadInput(f"the observation is {observation}, but must be {allowed}")
            inputs.fill(0)
            inputs[index] = 1

        return mark if self.start is not None else scale if self.scaled else copy

    def write_rows(self, observations: Any, inputs: Floats) -> None:
        """The same for an observation in each row, without scaling."""
        count, size = inputs.shape
        shape = (count, *self.shape) if self.start is None else (count,)
        if np.shape(observations) != shape:
            raise BadInput(
                f"the observations have the shape {np.shape(observations)}, but must have {shape}"
            )
        if self.start is None:
            inputs.reshape(shape)[...] = observations
            return
        inputs[...] = np.subtract(observations, self.start)[:, None] == np.arange(size)
        if np.count_nonzero(inputs) != count:
            raise BadInput(f"the observations must be {self.start} to {self.start + size - 1}")


class ActionDecoder:
    """Turns the library's actions into the environment's, given the names of either kind.

    options: for each control, how many it chooses among, or 0 if it is continuous.
    """

    def __init__(
        self, actions: list[str], controls: list[str], options: Sequence[int] = ()
    ) -> None:
        self.start = (
            (_start_of("action = ", actions) or 0) if actions else None
        )  # None for controls
        self.shape = () if actions else _shape_of("action", controls)
        self.size = 1 if actions else len(controls)
        self.options = list(options) or [0] * len(controls)
        self.whole = all(self.options)  # nothing is continuous

    @classmethod
    def of_layout(cls, layout: Layout) -> "ActionDecoder":
        return cls(
            [name.decode() for name in layout.action_names[: layout.actions]],
            [control.name.decode() for control in layout.ranges[: layout.controls]],
        )

    def read_rows(self, actions: Floats) -> Any:
        """An action for each row."""
        if self.start is None:
            return actions.reshape(-1, *self.shape).copy()
        indices = actions[:, 0].astype(np.int64)
        return indices + self.start if self.start else indices

    def reader(self, action: Floats) -> Callable[[], Any]:
        """A function that gives the action which this array holds. It runs at every step."""
        if self.start is not None:
            start, numbers = self.start, action.data
            return lambda: int(numbers[0]) + start
        if self.whole:
            return partial(action.reshape(self.shape).astype, np.int64)
        if any(self.options):
            kinds: list[Callable[[Any], Any]] = [int if n else np.array for n in self.options]
            return lambda: tuple(kind(x) for kind, x in zip(kinds, action, strict=True))
        return action.reshape(self.shape).copy
