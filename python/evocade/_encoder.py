"""Turns observations into inputs, going only by the inputs' names."""

import itertools
import math
import re
from collections.abc import Iterator
from typing import Any

import numpy as np

from ._bounds_scaling import scaling_in
from ._encodings import BlockMeans, Encoding, Numbers, OneHot, Writer
from ._library import BadInput, Floats
from ._parts import INDEX, PATH, group_by_part, parse_path, pick, shape_up_to

NAME = re.compile(
    rf"(?P<mean>mean\()?observation{PATH}"
    rf"(?(mean)\[(?P<spans>\d+(?:[:,]\d+)*)\]\)|{INDEX}?(?: == (?P<value>-?\d+))?)"
)


def _ends(match: re.Match[str]) -> tuple[int, ...]:
    """Of each axis of a block."""
    spans = (span.partition(":") for span in (match["spans"] or "0").split(","))
    return tuple(int(end) if end else int(start) + 1 for start, _, end in spans)


def _encoding_of(group: list[re.Match[str]]) -> Encoding | None:
    first, last = group[0], group[-1]
    path, shape = parse_path(first["path"]), shape_up_to(last["index"])
    if first["mean"]:
        shape, block = _ends(last), _ends(first)
        return BlockMeans(path, shape, block) if len(shape) == len(block) and all(block) else None
    if not first["value"]:
        return Numbers(path, shape) if math.prod(shape) == len(group) else None
    runs = [list(run) for _, run in itertools.groupby(group, lambda match: match["index"])]
    starts, counts = [int(run[0]["value"] or 0) for run in runs], list(map(len, runs))
    return OneHot(path, shape, starts, counts) if math.prod(shape) == len(runs) else None


def _one_array(names: list[str]) -> Numbers:
    """For the names that a game in C gives, and the scaled ones."""
    last = re.search(rf"\bobservation{INDEX}", names[-1])
    shape = shape_up_to(last["index"]) if last else (len(names),)
    numbers = Numbers((), shape if math.prod(shape) == len(names) else (len(names),))
    numbers.scaling = scaling_in(names)
    return numbers


class ObservationEncoder:
    def __init__(self, names: list[str]) -> None:
        self.parts = [part for x in group_by_part(NAME, names) if (part := _encoding_of(x))]
        if [name for part in self.parts for name in part.names()] != names:
            self.parts = [_one_array(names)]
        self.size = len(names)

    def _columns(self, inputs: Floats) -> Iterator[tuple[Encoding, Floats]]:
        first = 0
        for part in self.parts:
            yield part, inputs[..., first : first + part.size]
            first += part.size

    def writer(self, inputs: Floats) -> Writer:
        """A function from an observation into the first of these inputs. It runs at every step."""
        writers = [(part.path, part.writer(own)) for part, own in self._columns(inputs)]

        def write_parts(observation: Any) -> None:
            for path, write in writers:
                write(pick(observation, "observation", path))

        return write_parts if len(writers) > 1 or writers[0][0] else writers[0][1]

    def write_rows(self, observations: Any, inputs: Floats) -> None:
        """The same, with a row for each episode in each part of the observations."""
        for part, own in self._columns(inputs):
            values, shape = pick(observations, "observation", part.path), (len(own), *part.shape)
            if np.shape(values) != shape:
                what = f"the rows of {part.name}" if part.path else "the observations"
                raise BadInput(f"{what} have the shape {np.shape(values)}, but must have {shape}")
            part.write_rows(values, own)
