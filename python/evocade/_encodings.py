"""The ways in which one part of an observation becomes inputs."""

import itertools
import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any

import numpy as np

from ._library import BadInput, Floats, fill
from ._parts import Path, Shape, elements, name_of

Writer = Callable[[Any], None]


class Encoding(ABC):
    """`shape` is the part's, and `size` the number of its inputs."""

    def __init__(self, path: Path, shape: Shape, size: int) -> None:
        self.path, self.shape, self.size = path, shape, size
        self.name = name_of("observation", path)

    @abstractmethod
    def names(self) -> list[str]: ...

    @abstractmethod
    def write_rows(self, values: Any, inputs: Floats) -> None:
        """From values of the shape (rows, *shape), into inputs of the shape (rows, size)."""

    def writer(self, inputs: Floats) -> Writer:
        """A function from the part's value into this array. It runs at every step."""

        def write(value: Any) -> None:
            if (found := np.shape(value)) != self.shape:
                raise BadInput(f"the {self.name} has the shape {found}, but must have {self.shape}")
            self.write_rows(np.asarray(value)[None], inputs[None])

        return write


class Numbers(Encoding):
    """An input for each number."""

    def __init__(self, path: Path, shape: Shape) -> None:
        super().__init__(path, shape, math.prod(shape))
        self.scaling: tuple[Floats, Floats] | None = None  # centres and gains, of an older agent

    def names(self) -> list[str]:
        return elements(self.name, self.shape)

    def write_rows(self, values: Any, inputs: Floats) -> None:
        inputs.reshape(-1, *self.shape)[...] = values

    def writer(self, inputs: Floats) -> Writer:
        shape, shaped, array = self.shape, inputs.reshape(self.shape), np.ndarray
        what = f"the {self.name}"

        def copy(value: Any) -> None:
            if type(value) is array and value.shape == shape:
                shaped[...] = value
            else:
                fill(inputs, value, what)

        if not self.scaling:
            return copy
        centres, gains = self.scaling

        def scale(value: Any) -> None:
            copy(value)
            np.multiply(np.subtract(inputs, centres, inputs), gains, inputs)

        return scale


class OneHot(Encoding):
    """An input for each value of each element, which is 1 for the value that it has."""

    def __init__(self, path: Path, shape: Shape, starts: list[int], counts: list[int]) -> None:
        super().__init__(path, shape, sum(counts))
        self.starts, self.counts = starts, counts
        self._firsts = [0, *itertools.accumulate(counts[:-1])]

    def _elements(self) -> list[str]:
        return elements(self.name, self.shape) if self.shape else [self.name]

    def names(self) -> list[str]:
        ranges = zip(self._elements(), self.starts, self.counts, strict=True)
        return [f"{name} == {start + i}" for name, start, count in ranges for i in range(count)]

    def _refusal(self, element: int, value: Any) -> BadInput:
        start, count = self.starts[element], self.counts[element]
        allowed = f"{start} to {start + count - 1}"
        return BadInput(f"the {self._elements()[element]} is {value}, but must be {allowed}")

    def write_rows(self, values: Any, inputs: Floats) -> None:
        values = np.asarray(values).reshape(len(inputs), -1)
        indices = values - np.array(self.starts)
        wrong = (indices < 0) | (indices >= self.counts) | (indices != np.floor(indices))
        if wrong.any():
            row, element = np.argwhere(wrong)[0]
            raise self._refusal(element, values[row, element])
        inputs.fill(0)
        inputs[np.arange(len(inputs))[:, None], indices.astype(np.intp) + self._firsts] = 1

    def writer(self, inputs: Floats) -> Writer:
        start, size = self.starts[0], self.size

        def mark(value: Any) -> None:
            try:
                index = int(value) - start
            except (TypeError, ValueError):
                index = -1
            if not 0 <= index < size:
                raise self._refusal(0, value)
            inputs.fill(0)
            inputs[index] = 1

        return super().writer(inputs) if self.shape else mark


class BlockMeans(Encoding):
    """An input for the mean of each block of an image. Those at the far edges may be smaller."""

    def __init__(self, path: Path, shape: Shape, block: Shape) -> None:
        self.block = block
        self.grid = tuple(-(-side // step) for side, step in zip(shape, block, strict=True))
        super().__init__(path, shape, math.prod(self.grid))
        self.areas = self._sums(np.ones((1, *shape), np.float32))

    def names(self) -> list[str]:
        spans = (
            [f"{i}:{min(i + step, side)}" if step > 1 else str(i) for i in range(0, side, step)]
            for side, step in zip(self.shape, self.block, strict=True)
        )
        return [f"mean({self.name}[{','.join(index)}])" for index in itertools.product(*spans)]

    def _sums(self, images: Any) -> Floats:
        """In a fixed order, so that an image's bits do not depend on the other rows."""
        for axis, step in enumerate(self.block, 1):
            if step > 1:
                lines = images.swapaxes(0, axis)
                sums = lines[::step].astype(np.float32)
                for offset in range(1, step):
                    more = lines[offset::step]
                    sums[: len(more)] += more
                images = sums.swapaxes(0, axis)
        return np.asarray(images, np.float32).reshape(-1, self.size)

    def write_rows(self, values: Any, inputs: Floats) -> None:
        np.divide(self._sums(np.asarray(values)), self.areas, inputs)
