"""The parts of nested spaces, and their names.

Each input and action is named by its formula, such as `observation["goal"][1]`,
`observation.0 == 3` or `action = -1`. Every export carries those names, so an agent needs no
environment to read them back.
"""

import itertools
import json
import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
from gymnasium import Space
from gymnasium.spaces import Dict, Tuple

from ._library import BadInput

Path = tuple[str | int, ...]  # the keys of Dicts and the places in Tuples that lead to a part
Shape = tuple[int, ...]

_STEP = r'\.\d+|\["(?:[^"\\]|\\["\\bfnrt]|\\u[\da-f]{4})*"\]'
PATH = rf"(?P<path>(?:{_STEP})*)"
INDEX = r"(?P<index>\[(?:\d+(?:,\d+)*)?\])"


def name_of(root: str, path: Path) -> str:
    return root + "".join(f".{x}" if isinstance(x, int) else f"[{json.dumps(x)}]" for x in path)


def parse_path(text: str) -> Path:
    steps = re.findall(_STEP, text)
    return tuple(int(x[1:]) if x[0] == "." else json.loads(x[1:-1]) for x in steps)


def elements(name: str, shape: Shape) -> list[str]:
    indices = itertools.product(*(map(str, range(side)) for side in shape))
    return [f"{name}[{','.join(index)}]" for index in indices]


def shape_up_to(index: str | None) -> Shape:
    """From the last element's index, such as "[1,2]"."""
    return tuple(int(i) + 1 for i in re.findall(r"\d+", index or ""))


def group_by_part(pattern: re.Pattern[str], names: list[str]) -> list[list[re.Match[str]]]:
    """The matches of each part's names. None at all if any name is not such a formula."""
    matches = [match for name in names if (match := pattern.fullmatch(name))]
    groups = itertools.groupby(matches, lambda match: match["path"])
    return [list(group) for _, group in groups] if len(matches) == len(names) else []


def parts_of(space: Space[Any], root: str, path: Path = ()) -> Iterator[tuple[Path, Space[Any]]]:
    """Those that hold no others, in the space's own order."""
    if not isinstance(space, Dict | Tuple):
        yield path, space
        return
    if not space.spaces:
        raise BadInput(f"the space of {name_of(root, path)} is empty")
    if isinstance(space, Dict) and not all(isinstance(key, str) for key in space.spaces):
        raise BadInput(f"the keys of {name_of(root, path)} must be texts: {list(space.spaces)}")
    inner = space.spaces.items() if isinstance(space, Dict) else enumerate(space.spaces)
    for step, part in inner:
        yield from parts_of(part, root, (*path, step))


def pick(value: Any, root: str, path: Path) -> Any:
    try:
        for step in path:
            value = value[step]
    except (LookupError, TypeError):
        raise BadInput(f"the {root} has no {name_of(root, path)}") from None
    return value


def assembler(paths: Sequence[Path]) -> Callable[[Iterator[Any]], Any]:
    """A function from the values of these parts to the dicts and tuples that hold them."""
    if not paths[0]:
        return next
    groups = itertools.groupby(paths, lambda path: path[0] if path else None)
    inner = {step: assembler([path[1:] for path in group]) for step, group in groups}
    if isinstance(paths[0][0], int):
        return lambda values: tuple([build(values) for build in inner.values()])
    return lambda values: {key: build(values) for key, build in inner.items()}


def flat(values: Any) -> list[int]:
    return [int(value) for value in np.ravel(values)]


def limit(count: int, most: int, what: str) -> None:
    if not 1 <= count <= most:
        raise BadInput(f"the environment has {count} {what}, but must have 1 to {most}")
