"""What tells one environment from another, as JSON that a resume compares.

It holds only what is the same whenever and wherever the same environment is made. A change in
anything else, such as a constant or a data file, shows in the episodes that the library replays.
"""

import ast
import hashlib
import inspect
import math
import os
import sys
import sysconfig
import textwrap
from collections.abc import Iterator, Mapping
from types import CodeType, FunctionType, ModuleType
from typing import Any

import gymnasium
import numpy as np
from gymnasium.spaces import Box

# These change nothing that an agent sees or earns.
PASSIVE_WRAPPERS = {
    "HumanRendering",
    "OrderEnforcing",
    "PassiveEnvChecker",
    "RecordEpisodeStatistics",
    "RecordVideo",
    "RenderCollection",
}
PASSIVE_NAMES = {"self", "env", "render_mode", "render", "close"}
FRAMEWORKS = {"gymnasium", "evocade", *sys.stdlib_module_names}
LIBRARY_FOLDERS = tuple(sysconfig.get_path(kind) for kind in ("stdlib", "purelib", "platlib"))
LONGEST_SHOWN = 200  # characters of a value; a longer one is hashed
SCALARS = (bool, int, float, str, np.generic)


def _digest(data: str | bytes) -> str:
    data = data.encode(errors="replace") if isinstance(data, str) else data
    return hashlib.sha256(data).hexdigest()[:16]


def _names_and_constants(code: CodeType) -> Iterator[Any]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names_and_constants(constant)
        elif isinstance(constant, SCALARS):
            yield constant


def _text_of(function: FunctionType) -> str:
    """Without its comments and layout. A lambda's source would be its whole line."""
    try:
        tree = ast.parse(textwrap.dedent(inspect.getsource(function.__code__))).body[0]
    except (OSError, SyntaxError, IndexError):
        tree = None
    if not isinstance(tree, ast.FunctionDef) or tree.name != function.__code__.co_name:
        return repr(list(_names_and_constants(function.__code__)))
    if ast.get_docstring(tree) is not None:
        tree.body[0] = ast.Pass()
    tree.body = [line for line in tree.body if not isinstance(line, ast.Pass)]
    return ast.unparse(tree)


def _package_of(thing: Any) -> str:
    return str(getattr(thing, "__module__", None) or thing.__name__).partition(".")[0]


def _is_installed(thing: Any) -> bool:
    module = thing if isinstance(thing, ModuleType) else sys.modules.get(thing.__module__)
    return (getattr(module, "__file__", None) or "").startswith(LIBRARY_FOLDERS)


def _uses(function: FunctionType) -> Iterator[Any]:
    """The functions and classes that it names, from its own package or from the user's files."""
    names = [name for name in _names_and_constants(function.__code__) if isinstance(name, str)]
    found = [function.__globals__.get(name) for name in names]
    for module in [thing for thing in found if isinstance(thing, ModuleType)]:
        found += [vars(module).get(name) for name in names]
    for thing in found:
        if isinstance(thing, FunctionType | type) and (
            _package_of(thing) == _package_of(function) or not _is_installed(thing)
        ):
            yield thing


def _hash_of_code(roots: list[Any]) -> str:
    texts, seen, waiting = set(), set(), list(roots)
    while waiting:
        thing = waiting.pop()
        if id(thing) in seen or _package_of(thing) in FRAMEWORKS:
            continue
        seen.add(id(thing))
        if isinstance(thing, FunctionType):
            texts.add(_text_of(thing))
            waiting += _uses(thing)
            continue
        waiting += thing.__bases__
        for name, member in vars(thing).items():
            member = getattr(member, "fget", None) or getattr(member, "__func__", member)
            if isinstance(member, FunctionType) and name not in PASSIVE_NAMES:
                waiting.append(inspect.unwrap(member))
    return _digest("\n".join(sorted(texts))) if texts else ""


def _describe(value: Any) -> Any:
    if isinstance(value, np.generic | np.ndarray):
        value = value.tolist()
    if isinstance(value, str | os.PathLike) and os.sep in str(value):
        value = os.path.basename(os.path.normpath(str(value)))  # files may move
    shown: Any
    if isinstance(value, Box):
        low, high = (x.flat[0] if (x == x.flat[0]).all() else x for x in (value.low, value.high))
        shown = f"Box({_describe(low)}, {_describe(high)}, {value.shape}, {value.dtype})"
    elif (
        isinstance(value, gymnasium.Space) or isinstance(value, float) and not math.isfinite(value)
    ):
        shown = repr(value)
    elif isinstance(value, Mapping):
        shown = {str(key): _describe(value[key]) for key in sorted(value, key=str)}
    elif isinstance(value, list | tuple):
        shown = [_describe(item) for item in value]
    elif isinstance(value, FunctionType):
        shown = f"{value.__name__} {_hash_of_code([value])}".strip()
    else:
        shown = value if value is None or isinstance(value, SCALARS) else type(value).__name__
    return shown if len(repr(shown)) <= LONGEST_SHOWN else f"hash {_digest(repr(shown))}"


def _keywords(layer: Any, recorded: Mapping[str, Any] | None) -> dict[str, Any]:
    """Those that are not as by default. Where none were recorded, attributes stand in for them."""
    parameters = inspect.signature(type(layer).__init__).parameters
    if recorded is None:
        own = {name.lstrip("_"): value for name, value in vars(layer).items()}
        fixed = (*SCALARS, tuple, FunctionType)
        recorded = {name: own[name] for name in parameters if isinstance(own.get(name), fixed)}
    given = {name: _describe(recorded[name]) for name in sorted(recorded.keys() - PASSIVE_NAMES)}
    return {
        name: value
        for name, value in given.items()
        if name not in parameters or value != _describe(parameters[name].default)
    }


def describe(env: Any) -> dict[str, Any]:
    """Of an environment or a VectorGame that has not played yet."""
    wrappers, layer = [], env
    while isinstance(layer, gymnasium.Wrapper):
        if type(layer).__name__ not in PASSIVE_WRAPPERS:
            wrappers.append(layer)
        layer = layer.env
    return {
        "keywords": _keywords(layer, layer.spec.kwargs if getattr(layer, "spec", None) else None),
        "wrappers": [
            {"name": type(wrapper).__name__}
            | _keywords(wrapper, vars(wrapper).get("_saved_kwargs"))
            for wrapper in reversed(wrappers)
        ],
        "observation_space": _describe(env.observation_space),
        "action_space": _describe(env.action_space),
        "code": _hash_of_code([type(part) for part in (layer, *wrappers)]),
    }


def describe_registered(env: Any) -> dict[str, Any]:
    """Of one that a configuration names. Its keywords are settings, which a branch may change."""
    spec = gymnasium.registry.get(env.spec.id, env.spec)
    return {
        "registered_keywords": _describe(spec.kwargs),
        "registered_step_limit": spec.max_episode_steps,
        "code": describe(env)["code"],
    }
