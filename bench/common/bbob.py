"""COCO's 24 noiseless functions in 10-D, and the share of their targets that a search reaches."""

import itertools
import math
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import cocoex
import numpy as np

import evocade

DIMENSIONS, BUDGET, FUNCTIONS = 10, 100_000, range(1, 25)
TARGETS = np.logspace(2, -8, 51)

# From a function of rows of points and a seed, to the values of each generation, without end.
Search = Callable[[Any, int], Iterator[Any]]


def ours(function: Any, seed: int) -> Iterator[Any]:
    evolver = evocade.Evolver("cmaes", DIMENSIONS, low=-5, high=5, seed=seed)
    while True:
        values = function(evolver.ask())
        evolver.tell(-values)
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


def share(search: Search, instances: Iterable[int], seed: int) -> float:
    """Each problem gets a seed of its own."""
    problems = enumerate(itertools.product(FUNCTIONS, instances))
    return float(np.mean([share_of_one(search, *pair, 1000 * seed + n) for n, pair in problems]))
