"""neat-python, which adds nodes and links at Evocade's default rates."""

import configparser
import random
import tempfile
from collections.abc import Callable
from typing import Any

import gymnasium
import neat

Env = gymnasium.Env[Any, Any]
Policy = Callable[[Any], Any]
Genomes = list[tuple[int, Any]]


def number(name: str, mean: float, rate: float) -> dict[str, object]:
    values = {"init_mean": mean, "init_stdev": rate, "mutate_rate": rate, "mutate_power": 0.5}
    values |= {"replace_rate": 0, "min_value": -30, "max_value": 30}
    return {f"{name}_{key}": value for key, value in values.items()}


def choice(name: str, only: str) -> dict[str, object]:
    return {f"{name}_default": only, f"{name}_options": only, f"{name}_mutate_rate": 0}


GENOME = {
    "num_hidden": 0,
    "feed_forward": True,
    "initial_connection": "full_direct",
    "compatibility_disjoint_coefficient": 1,
    "compatibility_weight_coefficient": 0.4,
    "conn_add_prob": 0.2,
    "conn_delete_prob": 0.1,
    "node_add_prob": 0.1,
    "node_delete_prob": 0.05,
    "enabled_default": True,
    "enabled_mutate_rate": 0.001,
    **number("weight", 0, 0.8),
    **number("bias", 0, 0.8),
    **number("response", 1, 0),
    **choice("activation", "tanh"),
    **choice("aggregation", "sum"),
}


def configure(
    size: int, inputs: int, outputs: int, threshold: float = 1.5, **genome: object
) -> Any:
    ending = {"fitness_criterion": "max", "fitness_threshold": 1e9, "reset_on_extinction": True}
    sections: dict[str, dict[str, Any]] = {
        "NEAT": {"pop_size": size, "no_fitness_termination": True, **ending},
        "DefaultGenome": GENOME | {"num_inputs": inputs, "num_outputs": outputs} | genome,
        "DefaultSpeciesSet": {"compatibility_threshold": threshold},
        "DefaultStagnation": {"max_stagnation": 20, "species_elitism": 2},
        "DefaultReproduction": {"elitism": 1, "survival_threshold": 0.25},
    }
    parser = configparser.ConfigParser()
    parser.read_dict(sections)
    with tempfile.NamedTemporaryFile("w") as file:
        parser.write(file)
        file.flush()
        parts = neat.DefaultReproduction, neat.DefaultSpeciesSet, neat.DefaultStagnation
        return neat.Config(neat.DefaultGenome, *parts, file.name)


def population_for(env: Any, size: int, seed: int) -> Any:
    config = configure(size, env.observation_space.shape[0], env.action_space.n)
    return neat.Population(config, seed=seed)


def policy_of(genome: Any, config: Any) -> Policy:
    network = neat.nn.FeedForwardNetwork.create(genome, config)

    def policy(observation: Any) -> int:
        outputs: list[float] = network.activate(observation.tolist())
        return outputs.index(max(outputs))

    return policy


def play(env: Env, policy: Policy, seed: int) -> float:
    observation, _ = env.reset(seed=seed)
    score, over = 0.0, False
    while not over:
        observation, reward, terminated, truncated, _ = env.step(policy(observation))
        score, over = score + float(reward), terminated or truncated
    return score


def breeding(size: int, species: int) -> Callable[[], float]:
    """A generation under random fitness, of genomes like bench_neat_breeding's: 28 links or so."""
    steady = {"conn_add_prob": 0.1, "conn_delete_prob": 0.2, "node_add_prob": 0.05}
    config = configure(size, 9, 2, 1e9, num_hidden=1, node_delete_prob=0, **steady)
    config.stagnation_config.species_elitism = species
    population = neat.Population(config, seed=1)
    # It has no target count, so a few genomes found one species each, and no more are let in.
    founders = dict(list(population.population.items())[:species])
    for threshold, genomes in (0, founders), (1e9, population.population):
        config.species_set_config.compatibility_threshold = threshold
        population.species.speciate(config, genomes, 0)

    def judge(genomes: Genomes, _config: object) -> None:
        for _, genome in genomes:
            genome.fitness = random.random()

    def job() -> float:
        population.run(judge, 1)
        return 1

    return job


def xor_run(size: int, generations: int) -> float:
    """Returns the cases that were played."""
    cases = [((a, b), a ^ b) for a in (0, 1) for b in (0, 1)]
    played = 0

    def judge(genomes: Genomes, config: Any) -> None:
        nonlocal played
        for _, genome in genomes:
            network = neat.nn.FeedForwardNetwork.create(genome, config)
            genome.fitness = 4 - sum((network.activate(x)[0] - y) ** 2 for x, y in cases)
            played += len(cases)

    neat.Population(configure(size, 2, 1), seed=1).run(judge, generations)
    return played


def cartpole_run(size: int, steps: int) -> float:
    """Whole generations, until so many steps are played. Returns how many were."""
    env, played = gymnasium.make("CartPole-v1"), 0.0

    def judge(genomes: Genomes, config: Any) -> None:
        nonlocal played
        seed = random.getrandbits(31)
        for _, genome in genomes:
            genome.fitness = play(env, policy_of(genome, config), seed)
            played += genome.fitness

    population = population_for(env, size, 1)
    while played < steps:
        population.run(judge, 1)
    return played
