"""CMA-ES on COCO's benchmark, beside pycma. None of it depends on the machine."""

import itertools
import math
import statistics
from collections.abc import Callable, Iterator
from typing import Any

import cma
import cocoex
import numpy as np
from common.tables import table
from common.timing import effort

import evocade

PACKAGES = ["cma", "coco-experiment"]
DIMENSIONS, BUDGET, FUNCTIONS = 10, 100_000, range(1, 25)
INSTANCES = [1, 2, 3]  # tune on others
TARGETS = np.logspace(2, -8, 51)

# From a function of rows of points and a seed, to the values of each generation, without end.
Search = Callable[[Any, int], Iterator[Any]]


def ours(function: Any, seed: int) -> Iterator[Any]:
    evolver = evocade.Evolver("cmaes", DIMENSIONS, low=-5, high=5, seed=seed)
    while True:
        values = function(evolver.ask())
        evolver.tell(-values)
        yield values


def pycma(function: Any, seed: int) -> Iterator[Any]:
    starts = np.random.default_rng(seed)
    for restart in itertools.count():
        options = {"seed": 100 * seed + restart, "verbose": -9, "popsize": 10 * 2**restart}
        search = cma.CMAEvolutionStrategy(starts.uniform(-4, 4, DIMENSIONS), 2, options)
        while not search.stop():
            points = search.ask()
            values = function(np.array(points))
            search.tell(points, values.tolist())
            yield values


def share_of_one(search: Search, number: int, instance: int, seed: int) -> float:
    problem = cocoex.BareProblem("bbob", number, DIMENSIONS, instance)
    optimum, least, left = problem.best_value(), math.inf, BUDGET
    for values in search(lambda points: np.asarray(problem(points)), seed):
        least = min(least, values[:left].min() - optimum)
        left -= len(values)
        if left <= 0 or least <= TARGETS[-1]:
            break
    return float(np.mean(least <= TARGETS))


def share(search: Search, seed: int) -> float:
    """Each problem gets a seed of its own."""
    problems = itertools.product(FUNCTIONS, INSTANCES[: 1 if effort.quick else None])
    return statistics.mean(
        share_of_one(search, *problem, 1000 * seed + n) for n, problem in enumerate(problems)
    )


def row(name: str, search: Search, seeds: int) -> list[str]:
    shares = [share(search, seed) for seed in range(1, 1 + (1 if effort.quick else seeds))]
    return [name, f"{statistics.mean(shares):.1%}", ", ".join(f"{x:.1%}" for x in shares)]


def measure() -> Iterator[str]:
    searches = [("Evocade", ours, 5), ("pycma", pycma, 1)]
    yield from table(["BBOB", "targets reached", "by seed"], itertools.starmap(row, searches))
