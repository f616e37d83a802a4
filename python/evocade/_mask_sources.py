"""Where an environment keeps a mask that is no part of its observation."""

from collections.abc import Callable, Mapping
from typing import Any

from ._games import GameEnv
from ._library import BadInput
from ._making import Env
from ._masks import KEY

METHOD = "action_masks"


def has_mask_method(env: Env) -> bool:
    """Our own games all have one, even those that never forbid an action."""
    method = env.get_wrapper_attr(METHOD) if env.has_wrapper_attr(METHOD) else None
    owner = getattr(method, "__self__", None)
    return owner._masked if type(owner) is GameEnv else callable(method)


def has_mask_in_info(env: Env) -> bool:
    """It resets the environment."""
    try:
        return KEY in env.reset(seed=0)[1]
    except Exception:  # the first episode will report it, with its seed
        return False


def _mask_in(info: Any) -> Any:
    if not isinstance(info, Mapping) or KEY not in info:
        raise BadInput(f'info has no "{KEY}", although it had one after the first reset')
    return info[KEY]


def mask_reader(env: Env) -> Callable[[Any], Any]:
    """A function from the latest info to the present mask."""
    if not has_mask_method(env):
        return _mask_in
    method = env.get_wrapper_attr(METHOD)
    return lambda _info: method()
