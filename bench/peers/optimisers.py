"""pycma, pagmo and pymoo. pagmo's problems are compiled in, so no Python runs inside its loops."""

import math
from typing import Any

import cma
import numpy as np
import pygmo
from common.problems import GENERATIONS, rosenbrock
from pymoo.algorithms.moo.nsga2 import NSGA2
from pymoo.indicators.igd import IGD
from pymoo.operators.survival.rank_and_crowding.metrics import calc_crowding_distance
from pymoo.optimize import minimize
from pymoo.problems import get_problem
from pymoo.util.nds.non_dominated_sorting import NonDominatedSorting


def pycma(start: list[float], seed: int, separable: bool = False) -> Any:
    options = {"seed": seed, "verbose": -9, "CMA_diagonal": separable}
    return cma.CMAEvolutionStrategy(start, 0.5, options)


def pycma_generations(dimensions: int, separable: bool = False) -> float:
    search = pycma([0.0] * dimensions, 1, separable)
    for _ in range(GENERATIONS):
        points = search.ask()
        search.tell(points, rosenbrock(np.array(points)).tolist())
    return GENERATIONS


def pycma_evaluations(name: str, dimensions: int, seed: int) -> float:
    """To reach 1e-8, from where bench_search starts."""
    function = {"sphere": cma.ff.sphere, "ellipsoid": cma.ff.elli, "rosenbrock": cma.ff.rosen}[name]
    search = pycma([float(name != "rosenbrock")] * dimensions, seed)
    while search.best.f >= 1e-8:
        if search.stop():
            return math.inf
        search.tell(*search.ask_and_eval(function))
    return float(search.countevals)


def pagmo(algorithm: Any, problem: Any, size: int, seed: int = 1) -> Any:
    return pygmo.algorithm(algorithm).evolve(pygmo.population(problem, size, seed=seed)).get_f()


def pagmo_cmaes_generations(dimensions: int) -> float:
    algorithm = pygmo.cmaes(gen=GENERATIONS, ftol=0, xtol=0, seed=1)
    pagmo(algorithm, pygmo.rosenbrock(dimensions), 4 + int(3 * math.log(dimensions)))
    return GENERATIONS


def pagmo_ga_generations(dimensions: int) -> float:
    """With the operators and rates of Evocade's ga."""
    operators = {"crossover": "binomial", "mutation": "gaussian", "selection": "tournament"}
    algorithm = pygmo.sga(gen=GENERATIONS, cr=0.9, m=0.15, param_s=3, seed=1, **operators)
    pagmo(algorithm, pygmo.rosenbrock(dimensions), 100)
    return GENERATIONS


def pymoo_front(zdt: int, seed: int) -> Any:
    return minimize(get_problem(f"zdt{zdt}"), NSGA2(pop_size=100), ("n_gen", 250), seed=seed).F


def pagmo_front(zdt: int, seed: int) -> Any:
    algorithm = pygmo.nsga2(gen=249, cr=0.9, eta_c=15, m=1 / 30, eta_m=20, seed=seed)
    return pagmo(algorithm, pygmo.zdt(zdt, 30), 100, seed)


def distance(zdt: int, front: Any) -> float:
    return float(IGD(get_problem(f"zdt{zdt}").pareto_front(1000))(front))


def pymoo_sort(points: Any) -> Any:
    return [calc_crowding_distance(points[front]) for front in NonDominatedSorting().do(points)]


def pagmo_sort(points: Any) -> Any:
    return pygmo.sort_population_mo(points)
