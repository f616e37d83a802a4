"""Makes an environment, and names the cure for the usual mistakes."""

import inspect
from collections.abc import Callable
from functools import partial
from typing import Any, cast

import gymnasium

from ._library import BadInput, to_json
from ._vector_game import VectorGame

Env = gymnasium.Env[Any, Any]
EnvSource = str | Callable[[], Env | VectorGame] | VectorGame

OLD_GYM = (
    "was written for the old gym package. Derive it from gymnasium.Env, have reset(seed=None, "
    "options=None) return (observation, info), and have step return (observation, reward, "
    "terminated, truncated, info); or wrap it with the shimmy package"
)


def missing_module(error: ModuleNotFoundError) -> BadInput:
    if error.name == "gym":
        return BadInput(f"{error}: the environment {OLD_GYM}")
    return BadInput(f"{error}; install it, or put its folder on PYTHONPATH, on every rank")


def _is_old(env: object) -> bool:
    if any(kind.__module__.partition(".")[0] == "gym" for kind in type(env).__mro__):
        return True
    if not isinstance(env, gymnasium.Env):
        return False
    parameters = inspect.signature(env.unwrapped.reset).parameters.values()
    return not any(p.name == "seed" or p.kind == p.VAR_KEYWORD for p in parameters)


def make(source: EnvSource, what: str = "the environment") -> Env | VectorGame:
    if isinstance(source, VectorGame):
        return source
    what = source if isinstance(source, str) else what
    try:
        env = gymnasium.make(source) if isinstance(source, str) else callable(source) and source()
    except ModuleNotFoundError as error:
        raise BadInput(f"cannot make {what}: {missing_module(error)}") from error
    except gymnasium.error.Error as error:
        raise BadInput(f"cannot make {what}: {error}") from error
    except (TypeError, AssertionError) as error:
        if "gym.Env" not in str(error) and "gymnasium.Env" not in str(error):
            raise
        raise BadInput(f"{what} {OLD_GYM}") from error  # as gymnasium.make or a wrapper found
    if _is_old(env):
        raise BadInput(f"{what} {OLD_GYM}")
    if any(isinstance(x, gymnasium.vector.VectorEnv) for x in (source, env)):
        raise BadInput(
            "env is a Gymnasium vector environment, whose episodes cannot start one by one from "
            "their own seeds. Give one environment, or derive the game from evocade.VectorGame"
        )
    if not isinstance(env, gymnasium.Env | VectorGame):
        raise BadInput(
            f"env is {source!r}, but must be a Gymnasium id or a function that returns a "
            "gymnasium.Env, or an evocade.VectorGame"
        )
    return env


def remake(source: EnvSource, old: Env) -> Env:
    """Closes the old one, unless the source gives that very one again."""
    try:
        new = cast(Env, make(source))
    except Exception:  # the old one may hold a port or a lock
        old.close()
        return cast(Env, make(source))
    if new.unwrapped is not old.unwrapped:
        old.close()
    return new


def make_by_id(name: str, /, **keywords: Any) -> Env:
    """Keywords that the environment refuses are the configuration's fault."""
    try:
        return cast(Env, make(partial(gymnasium.make, name, **keywords), name))
    except BadInput:
        raise
    except Exception as error:
        given = f" with the settings {to_json(keywords)}" if keywords else ""
        raise BadInput(f"cannot make {name}{given}: {type(error).__name__}: {error}") from error
