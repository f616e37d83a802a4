"""Trains through the Python package."""

import evocade

from .programs import Json, gameless, scratch
from .timing import Sample, timed


def run(config: Json, env: str | type[evocade.VectorGame] | None = None) -> Json:
    """A Gymnasium id or a vector game takes the place of the configuration's game."""
    with scratch() as folder:
        config = gameless(config) if env else config
        return evocade.run(config, env, out=folder / "run", progress=False)


def whole_run(config: Json, env: str | None = None) -> Sample:
    """The training steps of `evocade.run`, in all the time that it takes."""
    return timed(lambda: run(config, env)["steps"])
