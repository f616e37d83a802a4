"""How NEAT's configurations do over many seeds.

Usage: python3 bench/neat_seeds.py build/evocade [CONFIG...]
"""

import os
import statistics
import sys

from training import train

SEEDS = {
    "xor-neat.json": 100,
    "double-pole-neat.json": 50,
    "double-pole-neat-blind.json": 50,
    "asteroids-neat.json": 5,
    "asteroids-neat-classic.json": 5,
}


def describe(program: str, config: str) -> str:
    runs = [train(program, config, {"seed": 1 + n}) for n in range(SEEDS.get(config, 5))]
    solved = sum(run["stop_reason"] == "solved" for run in runs)
    if not solved:
        return "test scores " + ", ".join(f"{run['test_score']:.0f}" for run in runs)
    evaluations = [run["evaluations"] for run in runs]
    return (
        f"{solved} of {len(runs)} solved, in a mean of {statistics.mean(evaluations):,.0f} "
        f"evaluations and at most {max(evaluations):,}"
    )


def cpu_seconds() -> float:
    times = os.times()
    return times.children_user + times.children_system


def main(program: str, configs: list[str]) -> None:
    for config in configs:
        start = cpu_seconds()
        result = describe(program, config)
        print(f"{config}: {result}; {cpu_seconds() - start:.1f} s of CPU in all", flush=True)


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main(sys.argv[1], sys.argv[2:] or list(SEEDS))
