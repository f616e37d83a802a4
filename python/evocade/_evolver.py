"""Ask and tell, on a fitness function of your own."""

import ctypes as c
import functools
import weakref
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _library as lib
from ._library import library


class Evolver:
    """Maximises a function of `dimensions` numbers.

    method: "ga", "cmaes", "es" or "nsga2"; or a configuration's "method" section.
    low, high, start: one number, or one for each dimension. Give both bounds or neither.
    objectives: how many values a point has, for nsga2.
    noisy: a point's fitness differs from one generation to the next.
    """

    def __init__(
        self,
        method: str | Mapping[str, Any],
        dimensions: int,
        *,
        low: ArrayLike | None = None,
        high: ArrayLike | None = None,
        start: ArrayLike | None = None,
        objectives: int = 0,
        noisy: bool = False,
        seed: int = 1,
    ) -> None:
        if dimensions < 1:
            raise lib.BadInput(f"dimensions is {dimensions}, but must be 1 or more")
        points = [None if x is None else np.full(dimensions, x, float) for x in (low, high, start)]
        addresses = (None if point is None else point.ctypes.data for point in points)
        goal = lib.Goal(seed, dimensions, *addresses, lib.Layout(objectives=objectives), noisy)
        section = {"name": method} if isinstance(method, str) else dict(method)
        if objectives and str(section.get("name")).lower() != "nsga2":
            raise lib.BadInput("only nsga2 takes objectives")
        text, self._handle = lib.to_json(section).encode(), c.c_void_p()
        lib.check(library.evo_evolver_open(text, c.byref(goal), c.byref(self._handle)))
        weakref.finalize(self, library.evo_evolver_close, self._handle)
        self._dimensions = dimensions
        self._fitness_shape = (objectives,) if objectives else ()
        self._asked = 0
        self._count = c.c_size_t()
        self._points_at = functools.lru_cache(maxsize=4)(lib.view_of)

    def ask(self) -> NDArray[np.float64]:
        """The next generation, a point in each row."""
        lib.check(library.evo_evolver_ask(self._handle, c.byref(self._count)))
        self._asked = self._count.value
        first = library.evo_evolver_point(self._handle, c.c_size_t(0))
        points = self._points_at(first, self._asked * self._dimensions, float)
        return points.reshape(self._asked, self._dimensions).copy()

    def tell(self, fitness: ArrayLike) -> None:
        """A value, or a row of objectives, for each point. Higher is better; NaN ranks last."""
        values = np.asarray(fitness, float)
        wanted = (self._asked, *self._fitness_shape)
        if self._asked and values.shape != wanted:
            raise lib.BadInput(f"the fitness has the shape {values.shape}, but must have {wanted}")
        lib.check(library.evo_evolver_tell(self._handle, values.tobytes()))
        self._asked = 0
