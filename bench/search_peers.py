"""pycma, pagmo and pymoo on the problems of bench/search.c.

Usage: pip install cma pygmo pymoo && OMP_NUM_THREADS=1 python3 bench/search_peers.py [PART...]
"""

import statistics
import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import cma
import numpy as np
import pygmo
from pymoo.algorithms.moo.nsga2 import NSGA2
from pymoo.indicators.igd import IGD
from pymoo.optimize import minimize
from pymoo.problems import get_problem

SEEDS = range(1, 12)
GENERATIONS = 100


def timed(work: Callable[[], Any]) -> tuple[Any, float]:
    start = time.process_time()
    result = work()
    return result, time.process_time() - start


def pycma_search(start: list[float], seed: int) -> Any:
    return cma.CMAEvolutionStrategy(start, 0.5, {"seed": seed, "verbose": -9})


def pycma_seconds(dimensions: int, seed: int) -> float:
    search = pycma_search([1.0] * dimensions, seed)

    def work() -> None:
        for _ in range(GENERATIONS):
            points = search.ask()
            search.tell(points, [x @ x for x in points])

    return timed(work)[1]


def pagmo_seconds(dimensions: int, seed: int) -> float:
    """On its Rosenbrock, which is compiled in, so that no Python runs inside the loop."""
    size = 4 + int(3 * np.log(dimensions))
    population = pygmo.population(pygmo.rosenbrock(dimensions), size, seed=seed)
    algorithm = pygmo.algorithm(pygmo.cmaes(gen=GENERATIONS, ftol=0, xtol=0, seed=seed))
    return timed(lambda: algorithm.evolve(population))[1]


def cmaes_times() -> None:
    for dimensions in (10, 20, 100):
        for name, seconds in (("pycma", pycma_seconds), ("pagmo", pagmo_seconds)):
            each = statistics.median(seconds(dimensions, seed) for seed in SEEDS[:5]) / GENERATIONS
            print(f"{name} {dimensions}-D: {each * 1e6:.1f} us a generation")


def pycma_evaluations(function: Any, dimensions: int, seed: int) -> float:
    search = pycma_search([0.0 if function == cma.ff.rosen else 1.0] * dimensions, seed)
    while search.best.f >= 1e-8:
        if search.stop():
            return float("inf")
        search.tell(*search.ask_and_eval(function))
    return float(search.countevals)


def cmaes_evaluations() -> None:
    for dimensions in (10, 20):
        for function in (cma.ff.sphere, cma.ff.elli, cma.ff.rosen):
            count = statistics.median(pycma_evaluations(function, dimensions, s) for s in SEEDS)
            print(f"pycma {dimensions}-D {function.__name__}: median {count:.0f} evaluations")


def pymoo_front(number: int, seed: int) -> Any:
    return minimize(get_problem(f"zdt{number}"), NSGA2(pop_size=100), ("n_gen", 250), seed=seed).F


def pagmo_front(number: int, seed: int) -> Any:
    algorithm = pygmo.nsga2(gen=249, cr=0.9, eta_c=15, m=1 / 30, eta_m=20, seed=seed)
    population = pygmo.population(pygmo.zdt(number, 30), 100, seed=seed)
    return pygmo.algorithm(algorithm).evolve(population).get_f()


def zdt(number: int) -> None:
    distance = IGD(get_problem(f"zdt{number}").pareto_front(1000))
    for name, front in (("pymoo", pymoo_front), ("pagmo", pagmo_front)):
        runs = [timed(partial(front, number, seed)) for seed in SEEDS]
        igd = statistics.median(distance(found) for found, _ in runs)
        seconds = statistics.median(seconds for _, seconds in runs)
        print(f"{name} ZDT{number}: median IGD {igd:.5f} in {seconds * 1e3:.0f} ms")


def sorting() -> None:
    points = np.random.default_rng(1).random((10000, 3))
    seconds = timed(lambda: pygmo.sort_population_mo(points))[1]
    print(f"pagmo sorts and crowds 10000 points of 3 objectives in {seconds * 1e3:.0f} ms")


PARTS: dict[str, Callable[[], None]] = {
    "evaluations": cmaes_evaluations,
    "times": cmaes_times,
    **{f"zdt{number}": partial(zdt, number) for number in (1, 2, 3)},
    "sorting": sorting,
}

if __name__ == "__main__":
    if not set(sys.argv[1:]) <= set(PARTS):
        sys.exit(f"{__doc__}\nThe parts are {', '.join(PARTS)}.")
    for part in sys.argv[1:] or PARTS:
        PARTS[part]()
