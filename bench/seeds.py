"""How training does over many seeds.

Usage: python3 bench/seeds.py neat [CONFIG...]   NEAT's configurations
       python3 bench/seeds.py dqn                each of DQN's options on Snake, at equal updates
       python3 bench/seeds.py asteroids          recurrence and co-evolution, at equal steps
"""

import statistics
import sys
from collections.abc import Iterator

from common.programs import Finished, Json, evocade, overrides
from common.tables import duration, table

NEAT_SEEDS = {
    "xor-neat.json": 100,
    "double-pole-neat.json": 50,
    "double-pole-neat-blind.json": 50,
    "asteroids-neat.json": 5,
    "asteroids-neat-classic.json": 5,
}
DQN_GENERATIONS = {"snake-dqn.json": 30, "snake-dqn-full.json": 150}  # 150,000 updates each
DQN_OFF = {"double": False, "dueling": False, "prioritized": False, "n_step": 1, "dropout": 0}
DQN_ON = {"double": True, "dueling": True, "prioritized": True, "n_step": 20, "dropout": 0.05}
ASTEROIDS_BUDGET = {"stop": {"steps": 400_000_000}, "evaluation.episodes": 48}
ASTEROIDS_BUDGET |= {"method.max_hidden": 12, "evaluation.validation_candidates": 2}
ASTEROIDS: dict[str, tuple[str, Json]] = {
    "recurrent": ("asteroids-neat.json", {}),
    "feed-forward": ("asteroids-neat.json", {"method.recurrent": False}),
    "recurrent, co-evolved": ("asteroids-neat-coevolution.json", {}),
}


def runs(config: str, settings: Json, seeds: int = 5) -> list[Finished]:
    return [evocade("run", config, *overrides(settings | {"seed": 1 + n})) for n in range(seeds)]


def test_scores(config: str, settings: Json) -> list[float]:
    return [run.answer["test_score"] for run in runs(config, settings | {"checkpoint.every": 0})]


def listed(scores: list[float]) -> str:
    return ", ".join(f"{score:,.0f}" for score in scores)


def neat(config: str) -> list[str]:
    done = runs(config, {}, NEAT_SEEDS.get(config, 5))
    result = "test scores " + listed([run.answer["test_score"] for run in done])
    if solved := sum(run.answer["stop_reason"] == "solved" for run in done):
        evaluations = [run.answer["evaluations"] for run in done]
        result = (
            f"{solved} of {len(done)} solved, in a mean of {statistics.mean(evaluations):,.0f} "
            f"evaluations and at most {max(evaluations):,}"
        )
    return [config, result, duration(statistics.mean(run.seconds for run in done))]


def dqn() -> Iterator[list[str]]:
    def cell(config: str, options: Json) -> str:
        settings = {f"method.{key}": value for key, value in (DQN_OFF | options).items()}
        scores = test_scores(config, settings | {"stop.generations": DQN_GENERATIONS[config]})
        return f"{statistics.mean(scores):.0f} ({min(scores):.0f} to {max(scores):.0f})"

    singly = {f"`{key}`": {key: value} for key, value in DQN_ON.items()}
    for name, options in {"none": {}, **singly, "all five": DQN_ON}.items():
        yield [name, *(cell(config, options) for config in DQN_GENERATIONS)]


def asteroids() -> Iterator[list[str]]:
    for name, (config, settings) in ASTEROIDS.items():
        scores = test_scores(config, settings | ASTEROIDS_BUDGET)
        yield [name, listed(scores), f"{statistics.median(scores):,.0f}"]


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["neat", *configs]:
            lines = table(["configuration", "result", "a run"], map(neat, configs or NEAT_SEEDS))
        case ["dqn"]:
            lines = table(["option", *(f"`{config}`" for config in DQN_GENERATIONS)], dqn())
        case ["asteroids"]:
            lines = table(["training", "test scores", "median"], asteroids())
        case _:
            sys.exit(__doc__)
    for line in lines:
        print(line, flush=True)
