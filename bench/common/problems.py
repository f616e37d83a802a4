"""The function that bench_library's evolver minimises, for those that do so from Python."""

import numpy as np
from numpy.typing import NDArray

GENERATIONS = 100  # of a search, which has not converged by then


def rosenbrock(points: NDArray[np.float64]) -> NDArray[np.float64]:
    """Of each row."""
    here, after = points[:, :-1], points[:, 1:]
    return np.asarray((100 * (after - here * here) ** 2 + (1 - here) ** 2).sum(axis=1))
