"""Chooses a network's inputs for an observation space, and names them."""

import math
from typing import Any

from gymnasium import Space
from gymnasium.spaces import Box, Discrete, MultiBinary, MultiDiscrete

from ._encodings import BlockMeans, Encoding, Numbers, OneHot
from ._library import BadInput
from ._masks import KEY, MaskFormat
from ._parts import Path, flat, limit, name_of, parts_of

MAX_INPUTS = 16384
POOLED_INPUTS = 4096  # at most, of one image; more would make NEAT's genomes and DQN's replay huge
SMALLEST_SIDE = 16  # of an image


def _encoding(path: Path, space: Space[Any]) -> Encoding:
    if isinstance(space, Discrete):
        return OneHot(path, (), [int(space.start)], [int(space.n)])
    if not isinstance(space, Box | MultiBinary | MultiDiscrete):
        raise BadInput(
            f"the space of {name_of('observation', path)} is {space}, but must be a Box, Discrete, "
            "MultiDiscrete, MultiBinary, Dict or Tuple; give it such a space with "
            "gymnasium.wrappers.TransformObservation"
        )
    if isinstance(space, MultiDiscrete) and path[:1] != (KEY,):
        return OneHot(path, space.shape, flat(space.start), flat(space.nvec))
    return Numbers(path, space.shape)


def _pooled(part: Encoding) -> Encoding:
    """An image's sides are its two longest neighbouring axes, so channels may come first."""
    shape = part.shape
    if not isinstance(part, Numbers) or len(shape) < 2 or part.size <= POOLED_INPUTS:
        return part
    axis = max(range(len(shape) - 1), key=lambda axis: min(shape[axis : axis + 2]))
    height, width = shape[axis : axis + 2]
    if min(height, width) < SMALLEST_SIDE:
        return part
    channels = part.size // (height * width)
    for step in range(2, min(height, width) + 1):
        if channels * math.ceil(height / step) * math.ceil(width / step) <= POOLED_INPUTS:
            block = tuple(step if i in (axis, axis + 1) else 1 for i in range(len(shape)))
            return BlockMeans(part.path, shape, block)
    return part


def input_names(space: Space[Any], mask: MaskFormat) -> tuple[list[str], bool]:
    """And whether the observation holds a mask, which then gives the last inputs."""
    parts = [_encoding(path, part) for path, part in parts_of(space, "observation")]
    flags = [part for part in parts if part.path[:1] == (KEY,) and mask.size]
    parts = [part for part in parts if part not in flags]
    if flags:
        mask.check_size(sum(part.size for part in flags), f'observation["{KEY}"]')
        places = {(KEY, *path): place for place, path in enumerate(mask.paths)}
        flags.sort(key=lambda part: places.get(part.path, 0))
    if sum(part.size for part in parts + flags) > MAX_INPUTS:
        parts = [_pooled(part) for part in parts]
    limit(sum(part.size for part in parts + flags), MAX_INPUTS, "numbers in an observation")
    return [name for part in parts + flags for name in part.names()], bool(flags)
