"""Training on Gymnasium, beside neat-python (pip install . box2d pygame-ce neat-python).

Usage: python3 bench/gymnasium_peers.py PART, where PART is
    lander | pendulum [SEED...]             as in examples/python
    neat | neat-python | cmaes [SEED...]    on LunarLander-v3
    share                                   the environment's time

Times are CPU seconds of training and validation. A plain Gymnasium loop then judges each champion
on 100 fresh episodes. Both NEATs have the same population, episodes, validation, goal and limit.
"""

import random
import runpy
import statistics
import sys
import time
from collections.abc import Callable
from typing import Any

import gymnasium
from common.programs import ROOT, scratch
from common.timing import cpu_seconds
from peers.neat_python import Env, Genomes, Policy, play, policy_of, population_for

import evocade

EXAMPLES = ROOT / "examples/python"
LANDER, POPULATION, VALIDATION_EPISODES, GOAL, LIMIT = "LunarLander-v3", 100, 10, 240, 120
NEAT: dict[str, Any] = {
    "method": {"name": "neat", "population": POPULATION},
    "evaluation": {"validation_candidates": 1, "validation_episodes": VALIDATION_EPISODES},
    "stop": {"score": GOAL},
}
CMAES = {
    "method": {"name": "cmaes", "hidden": [], "population": 48, "covariance": "separable"},
    "evaluation": {"episodes": 2, "validation_candidates": 1, "validation_episodes": 16},
    "stop": {"score": GOAL},
}


class Timed(gymnasium.Wrapper[Any, Any, Any, Any]):
    """Its own cost counts against the trainer."""

    seconds = 0.0

    def reset(self, **options: Any) -> Any:
        start = time.perf_counter()
        result = self.env.reset(**options)
        self.seconds += time.perf_counter() - start
        return result

    def step(self, action: Any) -> Any:
        start = time.perf_counter()
        result = self.env.step(action)
        self.seconds += time.perf_counter() - start
        return result


def train(config: dict[str, Any], env: Env, seed: int) -> tuple[Policy, int, float]:
    """The exported champion, the generations and the seconds."""
    start, seconds, generations = cpu_seconds(), 0.0, 0

    def note(at: evocade.Progress) -> bool:
        nonlocal seconds, generations
        seconds, generations = cpu_seconds() - start, at.generations
        return seconds > LIMIT

    settings = {"seed": seed, "evaluation.test_episodes": 1}
    with scratch() as folder:
        try:
            evocade.run(config, lambda: env, out=folder, settings=settings, progress=note)
        except evocade.Stopped:
            print("out of time: ", end="")
        return evocade.load(f"{folder}/champion.json"), generations, seconds


def train_peer(env: Env, seed: int, generations: int = 10**6) -> tuple[Policy, int, float]:
    start = cpu_seconds()
    population = population_for(env, POPULATION, seed)
    validation = [random.getrandbits(31) for _ in range(VALIDATION_EPISODES)]
    challengers: list[tuple[float, int, Policy]] = []

    def judge(genomes: Genomes, config: Any) -> None:
        episode = random.getrandbits(31)
        for _, genome in genomes:
            genome.fitness = play(env, policy_of(genome, config), episode)
        best = policy_of(max((genome for _, genome in genomes), key=lambda g: g.fitness), config)
        score = statistics.mean(play(env, best, episode) for episode in validation)
        challengers.append((score, len(challengers), best))

    for _ in range(generations):
        population.run(judge, 1)
        if challengers[-1][0] >= GOAL:
            break
        if cpu_seconds() - start > LIMIT:
            print("out of time: ", end="")
            break
    return max(challengers)[2], len(challengers), cpu_seconds() - start


def solve(part: str, seed: int) -> None:
    script = {"lander": "lunar_lander.py", "pendulum": "pendulum.py"}.get(part)
    case: dict[str, Any] = {"ENV": LANDER, "CONFIG": CMAES if part == "cmaes" else NEAT}
    if script:
        case = runpy.run_path(str(EXAMPLES / script))
    env = gymnasium.make(case["ENV"])
    policy, generations, seconds = (
        train_peer(env, seed) if part == "neat-python" else train(case["CONFIG"], env, seed)
    )
    env = gymnasium.make(case["ENV"])
    mean = statistics.mean(play(env, policy, 2**40 + episode) for episode in range(100))
    print(f"{part}, seed {seed}: {seconds:.1f} s, {generations} generations, judged {mean:.1f}")


def share() -> None:
    short = NEAT | {"stop": {"generations": 15}}
    cases: list[tuple[str, str, Callable[[Env], object]]] = [
        ("Evocade", LANDER, lambda env: train(short, env, 1)),
        ("neat-python", LANDER, lambda env: train_peer(env, 1, generations=15)),
        ("Evocade", "Pendulum-v1", lambda env: train(short, env, 1)),
    ]
    for trainer, name, work in cases:
        env, start = Timed(gymnasium.make(name)), time.perf_counter()
        work(env)
        print(f"{trainer} on {name}: {env.seconds / (time.perf_counter() - start):.1%}")


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["share"]:
            share()
        case ["lander" | "pendulum" | "neat" | "neat-python" | "cmaes" as part, *seeds]:
            for seed in seeds or ["1"]:
                solve(part, int(seed))
        case _:
            sys.exit(__doc__)
