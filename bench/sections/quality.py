"""How well the optimisers search, beside their peers. None of it depends on the machine."""

import statistics
from collections.abc import Iterator

from common.programs import built, execute
from common.tables import table
from common.timing import effort
from peers import optimisers

PACKAGES = ["cma", "pygmo", "pymoo"]
FUNCTIONS, ZDTS = ["sphere", "ellipsoid", "rosenbrock"], [1, 2, 3]


def ours(*words: object) -> float:
    return float(execute(built("search"), *words).output)


def evaluations(seeds: range) -> Iterator[list[str]]:
    for size in 10, 20:
        for function in FUNCTIONS:
            theirs = statistics.median(
                optimisers.pycma_evaluations(function, size, s) for s in seeds
            )
            needed = ours("evaluations", function, size, len(seeds))
            yield [f"{function}, {size}-D", f"{needed:,.0f}", f"{theirs:,.0f}"]


def distances(seeds: range) -> Iterator[list[str]]:
    for zdt in ZDTS:
        medians = [ours("distance", zdt, len(seeds))]
        for front in optimisers.pagmo_front, optimisers.pymoo_front:
            medians.append(
                statistics.median(optimisers.distance(zdt, front(zdt, s)) for s in seeds)
            )
        yield [f"ZDT{zdt}", *(f"{median:.5f}" for median in medians)]


def measure() -> Iterator[str]:
    many, few = (1, 1) if effort.quick else (11, 5)
    head = [f"evaluations of CMA-ES, median of {many} seeds", "Evocade", "pycma"]
    yield from table(head, evaluations(range(1, 1 + many)))
    head = [f"distance of NSGA-II, median of {few} seeds", "Evocade", "pagmo", "pymoo"]
    yield from table(head, distances(range(1, 1 + few)))
