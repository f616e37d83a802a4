"""The forms that a mask of legal actions takes."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ._library import BadInput, Floats
from ._parts import Path, elements, pick

KEY = "action_mask"  # of a Dict observation, or of info


def _flags(mask: Any) -> list[Any]:
    """None stands for a continuous part, as in Space.sample."""
    if isinstance(mask, tuple | list):
        return [flag for part in mask for flag in _flags(part)]
    return [] if mask is None else list(np.ravel(mask))


class MaskFormat:
    """`size` flags: one for each action, or for each option of the choices at these `paths`."""

    def __init__(self, size: int, paths: list[Path]) -> None:
        self.size, self.paths = size, paths

    def names(self) -> list[str]:
        """As inputs, for a mask that is no part of the observation."""
        return elements("mask", (self.size,))

    def check_size(self, size: int, what: str) -> None:
        if size != self.size:
            raise BadInput(
                f"{what} has {size} numbers, but must have {self.size}: one for each action, or "
                "for each option of each choice in turn"
            )

    def write(self, mask: Any, inputs: Floats) -> None:
        if isinstance(mask, Mapping):
            mask = [pick(mask, "mask", path) for path in self.paths]
        flags = mask.ravel() if isinstance(mask, np.ndarray) else np.array(_flags(mask))
        if flags.dtype.kind not in "biuf":
            raise BadInput(f"the action mask is {mask!r}, but must hold booleans or numbers")
        self.check_size(flags.size, "the action mask")
        inputs[:] = flags
