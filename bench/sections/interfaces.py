"""The same work through each way of calling Evocade."""

import json
import runpy
from collections.abc import Callable, Iterator
from functools import partial
from itertools import count, cycle
from pathlib import Path

import gymnasium
import numpy as np
from common import package, programs
from common.problems import GENERATIONS, rosenbrock
from common.programs import BARE, Json, built, configure, copies_of, gameless, scratch, self_timed
from common.tables import duration, table
from common.timing import Trial, effort, race, repeated, timed

import evocade

PACKAGES = ["gymnasium", "numpy"]
CARTPOLE, ASTEROIDS = {"name": "cartpole"}, {"name": "asteroids"}
CALLS = 1000  # between two looks at the clock
POPULATION, EPISODES = 32, 4
ENVS = 1024


def trainers(method: Json) -> dict[str, Trial]:
    def config(game: Json = CARTPOLE) -> Json:
        size = {"method.population": POPULATION, "evaluation.episodes": EPISODES}
        return configure(game, method, BARE | size | {"stop.seconds": 2 * effort.seconds})

    return {
        "the program, built in": partial(programs.whole_run, config()),
        "C, built in": partial(programs.generations, config()),
        "Python, built in": partial(package.whole_run, config()),
        "the program, a plugin": partial(
            programs.whole_run, config({"plugin": built("cartpole.so")})
        ),
        "C, a table": partial(self_timed, "library", "table", gameless(config()), "run"),
        "the program, a command in C": partial(
            programs.whole_run, config({"command": [built("command")]})
        ),
        "Python, Gymnasium's": partial(package.whole_run, config(), "CartPole-v1"),
    }


def training(balancer: Path) -> Iterator[str]:
    """Every candidate is a close copy of a champion, so episodes last alike however far it gets."""
    columns = {f"`{name}`": race(trainers(copies_of(balancer, name))) for name in ("es", "neat")}
    rows = ([way, *(duration(c[way].each) for c in columns.values())] for way in columns["`es`"])
    return table(["a training step, and whose CartPole", *columns], rows)


def vector_games() -> Iterator[str]:
    """Whole runs with default settings, since the number of episodes at once decides the pace."""
    example = runpy.run_path(str(programs.ROOT / "examples/python/numpy_cartpole.py"))

    def job(name: str) -> float:
        config = configure(CARTPOLE, {"name": name}, {"stop.generations": 40})
        return float(package.run(config, example["CartPole"])["total_steps"])

    trials = {name: partial(timed, partial(job, name)) for name in ("neat", "ga", "cmaes", "es")}
    rows = ([f"`{name}`", duration(result.each)] for name, result in race(trials).items())
    return table(["40 default generations on the NumPy CartPole", "one of its `total_steps`"], rows)


def stepping(name: str) -> Callable[[], float]:
    env = gymnasium.make(name).unwrapped
    env.reset(seed=1)

    def job() -> float:
        for step in range(CALLS):
            _, _, terminated, truncated, _ = env.step(step % 2)
            if terminated or truncated:
                env.reset()
        return CALLS

    return job


def stepping_together(game: str, mode: str) -> Callable[[], float]:
    envs = gymnasium.make_vec(f"evocade/{game}-v0", ENVS, mode)
    envs.reset(seed=1)
    envs.action_space.seed(1)
    actions = cycle([envs.action_space.sample() for _ in range(1000)])

    def job() -> float:
        for _ in range(10):
            envs.step(next(actions))
        return 10 * ENVS

    return job


def vectors() -> Iterator[str]:
    """Random actions, drawn beforehand."""

    def row(game: str) -> list[str]:
        modes = "vector_entry_point", "sync"
        best = race({mode: repeated(stepping_together(game, mode)) for mode in modes})
        return [game, *(duration(sample.each) for sample in best.values())]

    header = [f"a step of one of {ENVS:,} environments", "`make_vec`", "`SyncVectorEnv`"]
    return table(header, map(row, ["Asteroids", "Cartpole", "Snake"]))


def acting(path: Path) -> Callable[[], float]:
    agent = evocade.load(path)
    shape = CALLS, len(agent.description["inputs"])
    observations = list(np.random.default_rng(1).standard_normal(shape, np.float32))
    return lambda: len([agent(observation) for observation in observations])


def searching(method: str, dimensions: int) -> Callable[[], float]:
    seeds = count(1)

    def job() -> float:
        evolver = evocade.Evolver(method, dimensions, seed=next(seeds))
        for _ in range(GENERATIONS):
            evolver.tell(-rosenbrock(evolver.ask()))
        return GENERATIONS

    return job


def calls(agents: dict[str, Path]) -> Iterator[list[str]]:
    def both(name: str, job: Callable[[], float], *words: object) -> list[str]:
        in_c = partial(self_timed, "library", *words, effort.seconds / 2)
        best = race({"C": in_c, "Python": partial(timed, job, effort.seconds / 2)})
        return [name, duration(best["C"].each), duration(best["Python"].each)]

    for game in "cartpole", "asteroids", "snake":
        yield both(f"a step of {game}", stepping(f"evocade/{game.title()}-v0"), "env", game)
    theirs = race({"": repeated(stepping("CartPole-v1"))})[""]
    yield ["a step of Gymnasium's own CartPole", "", duration(theirs.each)]
    for network, path in agents.items():
        yield both(f"an action of {network}", acting(path), "agent", path)
    for method in "cmaes", "ga", "es":
        for size in 10, 1000:
            name = f"ask and tell, `{method}`, {size:,}-D"
            yield both(name, searching(method, size), "evolver", method, size)


def scoring(pilot: Path) -> Iterator[str]:
    """Close copies of one pilot, in a run and through the evaluator."""
    layers = json.loads((pilot / "champion.json").read_text())["network"]["layers"]
    weights = np.concatenate(layers, axis=None)
    evaluator = evocade.Evaluator(ASTEROIDS)

    def row(networks: int, episodes: int) -> list[str]:
        rows = np.random.default_rng(1).normal(weights, 0.001, (networks, len(weights)))
        seeds = count(1)

        def job() -> float:
            before = evaluator.steps
            evaluator.evaluate(rows, episodes, next(seeds))
            return evaluator.steps - before

        size = {"method.population": networks, "evaluation.episodes": episodes}
        settings = BARE | size | {"stop.seconds": 2 * effort.seconds}
        run = partial(programs.generations, configure(ASTEROIDS, copies_of(pilot, "es"), settings))
        best = race({"run": run, "evaluator": repeated(job)})
        paces = (duration(sample.each) for sample in best.values())
        return [f"{networks} × {episodes}", *paces]

    header = ["a step of Asteroids; networks × episodes", "a run", "Python's `Evaluator`"]
    return table(header, [row(500, 128), row(64, 16), row(10, 1)])


def measure() -> Iterator[str]:
    wide = {"plugin": built("wide.so")}
    once, solved = BARE | {"stop.generations": 1}, {"stop.score": 500, "stop.generations": 500}
    configs = {
        "4-6-2 layers": configure(CARTPOLE, {"name": "cmaes"}, solved),
        "200-64-64-2 layers": configure(wide, {"name": "es", "hidden": [64, 64]}, once),
        "a graph of 200 inputs": configure(wide, {"name": "neat"}, once),
    }
    with scratch() as folder:
        agents = {name: programs.trained(folder / name, c) for name, c in configs.items()}
        yield from training(agents["4-6-2 layers"])
        yield from table(["one call", "C", "Python"], calls(agents))
        yield from vectors()
        yield from vector_games()
        pilot = configure(ASTEROIDS, {"name": "cmaes"}, {"stop.generations": 50})
        yield from scoring(programs.trained(folder / "pilot", pilot))
