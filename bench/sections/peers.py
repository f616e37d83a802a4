"""Evocade beside other programs, on the same work."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from common import package, programs
from common.programs import BARE, Json, configure, on_each_set, self_timed
from common.tables import duration, figure, table
from common.timing import Sample, Trial, effort, race, repeated
from peers import jax_cartpole, jax_dqn, neat_python, optimisers, sb3

PACKAGES = [
    "jax",
    "stable-baselines3",
    "torch",
    "gymnasium",
    "neat-python",
    "cma",
    "pygmo",
    "pymoo",
]
GOAL, SAFE = 2, 2.2  # a ratio below the second gets more rounds
CARTPOLE, GYMNASIUM = {"name": "cartpole"}, "CartPole-v1"

#: The unit of work, Evocade's trial on each instruction set, and each peer's job.
Case = tuple[str, dict[str, Trial], Mapping[str, Callable[[], float]]]


def counted(work: float, measure: Callable[..., Sample], *words: object) -> Sample:
    return replace(measure(*words), work=work)


def once(function: Callable[..., object], *arguments: Any) -> Callable[[], float]:
    def job() -> float:
        function(*arguments)
        return 1

    return job


def on_widest_set(trial: Trial) -> dict[str, Trial]:
    """The Python package has no switch for the instruction set."""
    return {programs.set_names()[0]: trial}


def rollouts() -> Iterator[Case]:
    ours = on_each_set(programs.rollouts, CARTPOLE, "tanh", 100, 6)
    yield "a CartPole step of a 4-6-2 network", ours, {"JAX": jax_cartpole.rollouts()}


def dqn_updates() -> Iterator[Case]:
    """One generation. Evocade's time includes the playing that fills its memory."""
    steps = 100
    for width, batch, each in (24, 32, 80_000), (64, 32, 25_000), (256, 32, 3000), (256, 256, 400):
        target_every = min(each, 500)
        method: Json = {"name": "dqn", "hidden": [width, width], "batch": batch}
        method |= {"updates_per_generation": each, "target_every": target_every}
        length = {"evaluation.episodes": jax_dqn.MEMORY // steps, "stop.generations": 1}
        config = configure({"name": "snake", "max_steps": steps}, method, BARE | length)
        updates = programs.evocade("run", config).answer["updates"]
        yield (
            f"a DQN update, 11-{width}-{width}-3, batch {batch}",
            on_each_set(partial(counted, updates, programs.generations), config),
            {"JAX": jax_dqn.updates(width, batch, target_every)},
        )


def dqn_runs() -> Iterator[Case]:
    method = {"name": "dqn", "hidden": [64, 64], "batch": 32}
    method |= {"updates_per_generation": 64, "warmup_steps": 0}
    config = configure(CARTPOLE, method, BARE | {"evaluation.episodes": 12, "stop.generations": 20})
    summary = package.run(config, GYMNASIUM)
    work = f"a DQN run of {summary['steps']:,} steps and {summary['updates']:,} updates, 4-64-64-2"
    yield (
        f"{work}, both on Gymnasium's CartPole",
        on_widest_set(partial(counted, 1, package.whole_run, config, GYMNASIUM)),
        {"Stable-Baselines3": sb3.training(GYMNASIUM, method, summary)},
    )


def neat_breeding() -> Iterator[Case]:
    for size, species in [(150, 13), (1_000, 28), (10_000, 8)][: 2 if effort.quick else 3]:
        yield (
            f"breeding {size:,} NEAT genomes in {species} species",
            on_each_set(self_timed, "neat_breeding", size, species),
            {"neat-python": neat_python.breeding(size, species)},
        )


def neat_runs() -> Iterator[Case]:
    size, steps = 150, 50_000
    method = {"name": "neat", "population": size}
    config = configure({"name": "xor"}, method, BARE | {"stop.generations": 10})
    generations = programs.evocade("run", config).answer["generations"]
    yield (
        f"a NEAT run of {generations} generations of {size} on XOR",
        on_each_set(partial(counted, 1, programs.generations), config),
        {"neat-python": once(neat_python.xor_run, size, generations)},
    )
    config = configure(CARTPOLE, method, BARE | {"evaluation.episodes": 1, "stop.steps": steps})
    peer = {"neat-python": partial(neat_python.cartpole_run, size, steps)}
    work = f"a step in a NEAT run of {steps:,}"
    yield f"{work}, each on its usual CartPole", on_each_set(programs.generations, config), peer
    ours = on_widest_set(partial(package.whole_run, config, GYMNASIUM))
    yield f"{work}, both on Gymnasium's CartPole", ours, peer


def searches() -> Iterator[Case]:
    def evolver(method: Json | str, size: int) -> dict[str, Trial]:
        return on_each_set(self_timed, "library", "evolver", method, size, effort.seconds / 2)

    for size in 10, 20, 100:
        peers = {
            "pagmo": partial(optimisers.pagmo_cmaes_generations, size),
            "pycma": partial(optimisers.pycma_generations, size),
        }
        yield f"a CMA-ES generation, {size}-D", evolver("cmaes", size), peers
    separable = partial(optimisers.pycma_generations, 1000, separable=True)
    yield "a separable CMA-ES generation, 1,000-D", evolver("cmaes", 1000), {"pycma": separable}
    yield (
        "a GA generation of 100, 100-D",
        evolver({"name": "ga", "elites": 0}, 100),
        {"pagmo": partial(optimisers.pagmo_ga_generations, 100)},
    )


def fronts() -> Iterator[Case]:
    yield (
        "an NSGA-II run of 250 generations of 100 on ZDT1",
        on_each_set(self_timed, "search", "zdt", 1, 10),
        {"pagmo": once(optimisers.pagmo_front, 1, 1), "pymoo": once(optimisers.pymoo_front, 1, 1)},
    )
    points = np.random.default_rng(1).random((10_000, 3))
    yield (
        "sorting and crowding 10,000 points of 3 objectives",
        on_each_set(self_timed, "search", "sort", *points.shape),
        {
            "pagmo": once(optimisers.pagmo_sort, points),
            "pymoo": once(optimisers.pymoo_sort, points),
        },
    )


def verdict(ratio: float) -> str:
    if ratio >= GOAL:
        return figure(ratio)
    return f"**{figure(ratio)}**, {1 - ratio / GOAL:.1%} short of {GOAL}"


def ratios(best: Mapping[str, Sample]) -> dict[str, float]:
    """Each peer's time over Evocade's on its widest set."""
    ours = programs.set_names()
    return {peer: best[peer].each / best[ours[0]].each for peer in best if peer not in ours}


def rows() -> Iterator[list[str]]:
    for cases in rollouts, dqn_updates, dqn_runs, neat_breeding, neat_runs, searches, fronts:
        for work, ours, peers in cases():
            trials = ours | {peer: repeated(job) for peer, job in peers.items()}
            best = race(trials, doubtful=lambda best: min(ratios(best).values()) < SAFE)
            times = [duration(best[n].each) if n in ours else "" for n in programs.set_names()]
            for peer, ratio in ratios(best).items():
                yield [work, *times, peer, duration(best[peer].each), verdict(ratio)]


def measure() -> Iterator[str]:
    return table(["work", *programs.set_names(), "peer", "its time", "ratio"], rows())
