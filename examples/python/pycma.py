"""Trains an Asteroids pilot with pycma, as a method of your own. It needs the cma package.

It runs alone, under mpirun or in the job scripts, and goes on after any stop or kill.
"""

import numpy as np
from cma import CMAEvolutionStrategy
from numpy.typing import NDArray

import evocade

GAME, NETWORK = {"name": "asteroids"}, {"hidden": [6]}


class Pycma:
    def __init__(self, dimensions: int, seed: int) -> None:
        options = {"seed": seed, "popsize": 64, "CMA_diagonal": True, "verbose": -9}
        self.search = CMAEvolutionStrategy(np.zeros(dimensions), 0.5, options)

    def ask(self) -> NDArray[np.float64]:
        self.points = self.search.ask()
        return np.array(self.points)

    def tell(self, scores: NDArray[np.float64]) -> None:
        self.search.tell(self.points, list(-scores))  # pycma minimises

    def nominate(self) -> NDArray[np.float64]:
        return np.array([self.search.mean])


if __name__ == "__main__":
    method = Pycma(evocade.Evaluator(GAME, network=NETWORK).dimensions, seed=1)
    config = {"game": GAME, "method": NETWORK, "stop": {"generations": 300}}
    evocade.run(config, method=method, out="runs/pycma", resume=True)
