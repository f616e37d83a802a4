"""What ten times the work costs in time and memory, far from the sizes that were tuned for."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from itertools import pairwise
from pathlib import Path

from common import programs
from common.programs import BARE, PROGRAM, Json, built, configure, execute, scratch
from common.tables import duration, figure, table
from common.timing import Sample, effort, race

PACKAGES: list[str] = []
LIMIT = 12
DOUBT = 1.1  # a factor this near the limit, on either side, could be noise
GENERATIONS = 8

# The rocks stay few and nearly every episode reaches the cap, however well the networks play.
STEPS = 100
ASTEROIDS = {"name": "asteroids", "max_steps": STEPS, "spawn_chance": 0}
CROWDED = ASTEROIDS | {"rocks": 16}  # where selection has something to work on
NEAT: Json = {"name": "neat", "population": 50}
POPULATIONS, WEIGHTS = [10, 100, 1_000, 10_000, 100_000], [100, 1_000, 10_000, 100_000]

#: Measures one size. The sample's work is such that its `each` is the time in the table.
Measure = Callable[[int], Sample]
Series = tuple[str, str, list[int], Measure]


def a_step(game: Json, method: Json, episodes: int, generations: int = GENERATIONS) -> Sample:
    length = {"evaluation.episodes": episodes, "stop.generations": generations}
    return programs.generations(configure(game, method, BARE | length))


def whole_episodes(count: int, sample: Sample) -> Sample:
    """From the time of a step to that of so many episodes, had none of them ended early."""
    return replace(sample, work=sample.work / (count * STEPS))


def population(name: str, size: int) -> Sample:
    game = ASTEROIDS | {"shooting": name == "nsga2"}
    return whole_episodes(size, a_step(game, {"name": name, "population": size}, 1))


def episodes(count: int) -> Sample:
    return whole_episodes(150 * count, a_step(ASTEROIDS, {"name": "neat"}, count))


def age(generations: int) -> Sample:
    return whole_episodes(100 * generations, a_step(CROWDED, NEAT, 2, generations))


def bloat(generations: int) -> Sample:
    """With nothing ever deleted, genomes grow in step with the generations."""
    method = NEAT | {"recurrent": True, "add_node": 0.2, "delete_node": 0, "delete_link": 0}
    return a_step(CROWDED, method, 1, generations)


def weights(name: str, count: int) -> Sample:
    """Each hidden node has 8 inputs, a bias and 2 outputs."""
    return a_step(ASTEROIDS, {"name": name, "population": 20, "hidden": [count // 11]}, 4)


def inputs(name: str, count: int) -> Sample:
    game = {"plugin": built("wide.so"), "settings": {"inputs": count}}
    return a_step(game, {"name": name, "population": 100}, 4)


def learning(count: int) -> Sample:
    """Two hidden layers, with about this many weights between them."""
    width, updates = round(count**0.5), 10**9 // (2 * count + 20_000)
    method = {"name": "dqn", "hidden": [width, width], "updates_per_generation": updates}
    return replace(a_step(ASTEROIDS, method, 32, 1), work=updates)


def board(folder: Path, observation: str, cells: int) -> Sample:
    """Played by close copies of a trained network, since a long snake has more to look at."""
    game: Json = {"name": "snake", "walls": True, "observation": observation, "max_steps": 20_000}
    network: Json = {"hidden": [24, 24], "activation": "relu"}
    small = game | {"width": 10, "height": 10}
    lessons = {"stop.generations": 60, "checkpoint.every": 0}
    teacher = programs.trained(
        folder / observation, configure(small, network | {"name": "dqn"}, lessons)
    )
    method = network | programs.copies_of(teacher, "es") | {"population": 16}
    side = round(cells**0.5)
    return a_step(game | {"width": side, "height": side}, method, 10_000 // cells, 4)


def training(folder: Path) -> Iterator[Series]:
    for name in "neat", "ga", "es", "cmaes", "nsga2":
        yield f"population, `{name}`", "a generation", POPULATIONS, partial(population, name)
    yield "episodes, `neat`", "a generation", [1, 10, 100, 1_000], episodes
    yield "generations, `neat`", "a run", [50, 500, 5_000], age
    yield "generations, `neat` deleting nothing", "a step", [50, 500, 5_000], bloat
    for name in "ga", "es", "cmaes":
        yield f"weights, `{name}`", "a step", WEIGHTS, partial(weights, name)
    yield "weights, `dqn`", "an update", WEIGHTS, learning
    for name in "neat", "es":
        yield f"inputs, `{name}`", "a step", [2, 20, 200, 2_000], partial(inputs, name)
    for view in "basic", "space":
        played = partial(board, folder, view)
        yield f"Snake's cells, `{view}`", "a step", [100, 1_000, 10_000], played


def commands(folder: Path) -> Iterator[Series]:
    def command(name: str, options: list[str], size: int) -> Sample:
        settings = BARE | {"evaluation.episodes": 1, "stop.generations": 2}
        config = configure(ASTEROIDS, NEAT | {"population": size}, settings)
        (checkpoint,) = programs.trained(folder / str(size), config).glob("checkpoints/*2.h5")
        with scratch() as work:
            return execute(PROGRAM, name, checkpoint, *options, folder=work).sample()

    def evaluation(count: int) -> Sample:
        return command("eval", ["--episodes", str(count)], 100)

    for name, options in {"inspect": [], "eval": [], "resume": ["--out", "again"]}.items():
        yield f"population, `{name}`", "the command", POPULATIONS, partial(command, name, options)
    yield "episodes, `eval`", "the command", [1_000, 10_000, 100_000, 1_000_000], evaluation


def factors(values: list[float]) -> list[float]:
    return [after / before for before, after in pairwise(values)]


def near_limit(best: Mapping[int, Sample]) -> bool:
    return any(1 / DOUBT < x / LIMIT < DOUBT for x in factors([s.each for s in best.values()]))


def judge(name: str, timed: str, sizes: list[int], measure: Measure) -> list[str]:
    sizes = sizes[:-1] if effort.quick else sizes
    samples = race({size: partial(measure, size) for size in sizes}, doubtful=near_limit).values()
    times, memories = [s.each for s in samples], [s.megabytes for s in samples]
    growth = {"time": factors(times), "memory": factors(memories)}
    misses = [
        f"{cost} at {size:,}"
        for cost, steps in growth.items()
        for size, factor in zip(sizes[1:], steps, strict=True)
        if factor > LIMIT
    ]
    listed = {cost: ", ".join(f"{x:.1f}" for x in steps) for cost, steps in growth.items()}
    return [
        name,
        f"{sizes[0]:,} to {sizes[-1]:,}",
        f"{timed}: {duration(times[0])} to {duration(times[-1])}",
        listed["time"],
        f"{figure(memories[0])} to {figure(memories[-1])}",
        listed["memory"],
        f"**no**: {', '.join(misses)}" if misses else "yes",
    ]


def measure() -> Iterator[str]:
    head = ["what grows", "sizes", "time", "× at each step", "peak MB", "× at each step"]
    with scratch() as folder:
        rows = (judge(*series) for series in [*training(folder), *commands(folder)])
        yield from table([*head, f"within {LIMIT} ×"], rows)
