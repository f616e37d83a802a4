"""What ten times the work costs in time and memory, far from the sizes that were tuned for."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from itertools import pairwise
from pathlib import Path

from common import programs
from common.programs import BARE, PROGRAM, Json, built, configure, execute, scratch
from common.tables import duration, figure, table
from common.timing import Sample, effort, fastest, race

PACKAGES: list[str] = []
LIMIT = 12
DOUBT = 1.15  # a factor this near the limit, on either side, is measured as often again
GENERATIONS = 8

# The rocks stay few and nearly every episode reaches the cap, however well the networks play.
STEPS = 100
ASTEROIDS = {"name": "asteroids", "max_steps": STEPS, "spawn_chance": 0}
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
    """Among more rocks, so that selection has something to work on and the genomes grow."""
    sample = a_step(ASTEROIDS | {"rocks": 16}, {"name": "neat", "population": 50}, 4, generations)
    return whole_episodes(50 * 4 * generations, sample)


def weights(name: str, count: int) -> Sample:
    """Each hidden node has 8 inputs, a bias and 2 outputs."""
    return a_step(ASTEROIDS, {"name": name, "population": 20, "hidden": [count // 11]}, 4)


def inputs(name: str, count: int) -> Sample:
    game = {"plugin": built("wide.so"), "settings": {"inputs": count}}
    return a_step(game, {"name": name, "population": 100}, 4)


def board(observation: str, cells: int) -> Sample:
    side = round(cells**0.5)
    game = {"name": "snake", "width": side, "height": side, "observation": observation}
    return a_step(game | {"max_steps": 2000}, {"name": "ga"}, 2)


def training() -> Iterator[Series]:
    for name in "neat", "ga", "es", "cmaes", "nsga2":
        yield f"population, `{name}`", "a generation", POPULATIONS, partial(population, name)
    yield "episodes, `neat`", "a generation", [1, 10, 100, 1_000], episodes
    yield "generations, `neat`", "a run", [50, 500, 5_000], age
    for name in "ga", "es", "cmaes":
        yield f"weights, `{name}`", "a step", WEIGHTS, partial(weights, name)
    for name in "neat", "es":
        yield f"inputs, `{name}`", "a step", [2, 20, 200, 2_000], partial(inputs, name)
    for view in "basic", "space":
        yield f"Snake's cells, `{view}`", "a step", [100, 1_000, 10_000], partial(board, view)


def commands(folder: Path) -> Iterator[Series]:
    def run_of(size: int) -> Path:
        run = folder / str(size)
        if not run.exists():
            settings = BARE | {"evaluation.episodes": 1, "stop.generations": 2}
            config = configure(ASTEROIDS, {"name": "neat", "population": size}, settings)
            programs.evocade("run", config, "--out", run)
        return run

    def command(name: str, options: list[str], size: int) -> Sample:
        checkpoint = max((run_of(size) / "checkpoints").glob("*.h5"))
        with scratch() as work:
            return execute(PROGRAM, name, checkpoint, *options, folder=work).sample()

    def evaluation(count: int) -> Sample:
        return command("eval", ["--episodes", str(count)], 100)

    for name, options in {"inspect": [], "eval": [], "resume": ["--out", "again"]}.items():
        yield f"population, `{name}`", "the command", POPULATIONS, partial(command, name, options)
    yield "episodes, `eval`", "the command", [1_000, 10_000, 100_000, 1_000_000], evaluation


def factors(values: list[float]) -> list[float]:
    return [after / before for before, after in pairwise(values)]


def settle(sizes: list[int], measure: Measure) -> Mapping[int, Sample]:
    trials = {size: partial(measure, size) for size in sizes}
    best = race(trials)
    if any(1 / DOUBT < x / LIMIT < DOUBT for x in factors([s.each for s in best.values()])):
        best = {size: fastest(best[size], again) for size, again in race(trials).items()}
    return best


def judge(name: str, timed: str, sizes: list[int], measure: Measure) -> list[str]:
    sizes = sizes[:-1] if effort.quick else sizes
    samples = settle(sizes, measure).values()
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
        rows = (judge(*series) for series in [*training(), *commands(folder)])
        yield from table([*head, f"within {LIMIT} ×"], rows)
