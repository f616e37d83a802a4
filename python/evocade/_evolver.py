"""Ask and tell, on a fitness function of your own."""

import ctypes as c
import functools
import os
import tempfile
import weakref
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _library as lib
from ._agent import Agent
from ._library import StrPath, library


def _point(name: str, value: ArrayLike | None, dimensions: int) -> NDArray[np.float64] | None:
    try:
        return None if value is None else np.full(dimensions, value, float)
    except (TypeError, ValueError):
        raise lib.BadInput(f"{name} must be one number, or one for each dimension") from None


def _ranges(controls: int | ArrayLike) -> NDArray[np.float64] | None:
    """None for a mere count."""
    if isinstance(controls, int | np.integer):
        return None
    try:
        return np.array([(low, high) for low, high in np.asarray(controls, float)])
    except (TypeError, ValueError):
        raise lib.BadInput("controls must be a count, or a (low, high) for each") from None


class Evolver:
    """Maximises a function of points, which have `dimensions`, or of networks, which have `inputs`.

    It can be copied and pickled at any time, and then goes on exactly.

    method: "ga", "cmaes", "es", "nsga2" or, for networks, "neat"; or a "method" section.
    low, high, start: one number, or one for each dimension. None or infinity is no bound.
    actions: how many a network chooses among. Or else:
    controls: how many it sets, each from -1 to 1; or a (low, high) for each.
    options: for each control, how many it chooses among; 0 leaves it continuous.
    masked: the last inputs say which choices are legal.
    objectives: how many values a candidate has, for nsga2.
    noisy: a candidate's fitness differs from one generation to the next.
    """

    def __init__(
        self,
        method: str | Mapping[str, Any],
        dimensions: int | None = None,
        *,
        low: ArrayLike | None = None,
        high: ArrayLike | None = None,
        start: ArrayLike | None = None,
        inputs: int = 0,
        actions: int = 0,
        controls: int | ArrayLike = 0,
        options: Sequence[int] = (),
        masked: bool = False,
        objectives: int = 0,
        noisy: bool = False,
        seed: int = 1,
    ) -> None:
        section = {"name": method} if isinstance(method, str) else dict(method)
        if objectives and str(section.get("name")).lower() != "nsga2":
            raise lib.BadInput("only nsga2 takes objectives")
        ranges, choices = _ranges(controls), list(options)
        count = (int(np.asarray(controls)) or len(choices)) if ranges is None else len(ranges)
        if choices and len(choices) != count:
            raise lib.BadInput(f"there are {count} controls, but options for {len(choices)}")
        given = {"low": low, "high": high, "start": start}
        if dimensions is None:
            if not inputs or any(value is not None for value in given.values()):
                raise lib.BadInput(
                    "give dimensions for points, or inputs and no bounds for networks"
                )
        elif dimensions < 1:
            raise lib.BadInput(f"dimensions is {dimensions}, but must be 1 or more")
        elif inputs or actions or count:
            raise lib.BadInput("inputs, actions and controls are for networks, not points")

        # Copies, which a pickle needs as they are now.
        self._arguments: dict[str, Any] = {
            "method": lib.to_json(section),
            "dimensions": dimensions or 0,
            "points": [_point(name, value, dimensions or 0) for name, value in given.items()],
            "layout": dict(inputs=inputs, actions=actions, controls=count, objectives=objectives),
            "ranges": ranges,
            "options": choices,
            "masked": masked,
            "noisy": noisy,
            "seed": seed,
        }
        self._open()

    def _open(self) -> None:
        given = self._arguments
        layout = lib.Layout(**given["layout"])
        if given["ranges"] is not None:
            ranges = [lib.Range(None, *pair) for pair in given["ranges"]]
            layout.ranges = (lib.Range * len(ranges))(*ranges)
        addresses = (None if point is None else point.ctypes.data for point in given["points"])
        goal = lib.Goal(given["seed"], given["dimensions"], *addresses, layout, given["noisy"])
        options = (c.c_int * layout.controls)(*given["options"]) if given["options"] else None
        self._handle = c.c_void_p()
        lib.check(
            library.evo_evolver_open_choices(
                given["method"].encode(),
                c.byref(goal),
                options,
                c.c_bool(given["masked"]),
                c.byref(self._handle),
            )
        )
        weakref.finalize(self, library.evo_evolver_close, self._handle)
        self._dimensions: int = given["dimensions"]
        self._fitness_shape = (layout.objectives,) if layout.objectives else ()
        self._asked = 0
        self._count = c.c_size_t()
        self._points_at = functools.lru_cache(maxsize=4)(lib.view_of)

    def ask(self) -> Any:
        """The next generation: an array with a point in each row, or a list of Agents."""
        lib.check(library.evo_evolver_ask(self._handle, c.byref(self._count)))
        self._asked = self._count.value
        if not self._dimensions:
            return [
                self._agent(library.evo_evolver_agent, c.c_size_t(i)) for i in range(self._asked)
            ]
        first = library.evo_evolver_point(self._handle, c.c_size_t(0))
        points = self._points_at(first, self._asked * self._dimensions, float)
        return points.reshape(self._asked, self._dimensions).copy()

    def tell(self, fitness: ArrayLike) -> None:
        """A value, or a row of objectives, for each candidate. Higher is better; NaN ranks last."""
        values = np.asarray(fitness, float)
        wanted = (self._asked, *self._fitness_shape)
        if self._asked and values.shape != wanted:
            raise lib.BadInput(f"the fitness has the shape {values.shape}, but must have {wanted}")
        lib.check(library.evo_evolver_tell(self._handle, values.tobytes()))
        self._asked = 0

    @property
    def best(self) -> Any:
        """The best point or Agent of all that were told; for nsga2, by the first objective."""
        return self._candidate(library.evo_evolver_best_point, library.evo_evolver_best_agent)

    @property
    def best_fitness(self) -> float:
        """NaN until a finite fitness has been told."""
        return float(library.evo_evolver_best_fitness(self._handle))

    @property
    def mean(self) -> Any:
        """The point or Agent at the centre of cmaes or es. Under noise, prefer it to the best."""
        return self._candidate(library.evo_evolver_mean_point, library.evo_evolver_mean_agent)

    def _agent(self, give: Any, *arguments: object) -> Agent:
        handle = c.c_void_p()
        lib.check(give(self._handle, *arguments, c.byref(handle)))
        return Agent._of_handle(handle)

    def _candidate(self, give_point: Any, give_agent: Any) -> NDArray[np.float64] | Agent:
        if not self._dimensions:
            return self._agent(give_agent)
        point = np.empty(self._dimensions)
        lib.check(give_point(self._handle, lib.pointer_to(point)))
        return point

    def save(self, path: StrPath) -> None:
        """Writes the state after the latest tell, atomically, in the file that C reads too."""
        lib.check(library.evo_evolver_save(self._handle, os.fsencode(path)))

    def load(self, path: StrPath) -> None:
        """Goes on from such a file, with an ask. The evolver must be made as the saved one was."""
        lib.check(library.evo_evolver_load(self._handle, os.fsencode(path)))
        self._asked = 0

    def __getstate__(self) -> dict[str, Any]:
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder, "evolver.h5")
            self.save(file)
            return {"arguments": self._arguments, "file": file.read_bytes(), "asked": self._asked}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self._arguments = state["arguments"]
        self._open()
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder, "evolver.h5")
            file.write_bytes(state["file"])
            self.load(file)
        if state["asked"]:
            self.ask()
