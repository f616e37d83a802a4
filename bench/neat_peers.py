"""Milliseconds to breed a generation, beside neat-python (pip install neat-python).

Usage: cmake --build build --target bench_neat_breeding
       python3 bench/neat_peers.py build/bench/bench_neat_breeding

Both breed genomes of 9 inputs, 2 outputs and about 28 links under random fitness, in the same
number of species. Both times are CPU time, for reproduction and speciation. Evocade's includes
compiling the networks; neat-python's does not.
"""

import configparser
import json
import random
import statistics
import subprocess
import sys
import tempfile
import time
from typing import Any

import neat

CASES = [(150, 13, 20), (1000, 90, 6), (10000, 28, 2)]  # population, species, generations timed


def number(name: str, mean: float, rate: float) -> dict[str, object]:
    values = {"init_mean": mean, "init_stdev": rate, "mutate_rate": rate, "mutate_power": 0.5}
    values |= {"replace_rate": 0, "min_value": -30, "max_value": 30}
    return {f"{name}_{key}": value for key, value in values.items()}


def choice(name: str, only: str) -> dict[str, object]:
    return {f"{name}_default": only, f"{name}_options": only, f"{name}_mutate_rate": 0}


GENOME = {
    "num_inputs": 9,
    "num_outputs": 2,
    "num_hidden": 1,
    "feed_forward": True,
    "initial_connection": "full_direct",
    "compatibility_disjoint_coefficient": 1,
    "compatibility_weight_coefficient": 0.4,
    "conn_add_prob": 0.1,
    "conn_delete_prob": 0.3,
    "node_add_prob": 0.05,
    "node_delete_prob": 0,
    "enabled_default": True,
    "enabled_mutate_rate": 0.001,
    **number("weight", 0, 0.8),
    **number("bias", 0, 0.8),
    **number("response", 1, 0),
    **choice("activation", "tanh"),
    **choice("aggregation", "sum"),
}


def peer_config(size: int) -> Any:
    parser = configparser.ConfigParser()
    ending = {"fitness_criterion": "max", "fitness_threshold": 2, "reset_on_extinction": False}
    sections: dict[str, dict[str, Any]] = {
        "NEAT": {"pop_size": size, "no_fitness_termination": True, **ending},
        "DefaultGenome": GENOME,
        "DefaultSpeciesSet": {"compatibility_threshold": 1e9},
        "DefaultStagnation": {"max_stagnation": 1000},
        "DefaultReproduction": {"elitism": 1, "survival_threshold": 0.25},
    }
    parser.read_dict(sections)
    with tempfile.NamedTemporaryFile("w") as file:
        parser.write(file)
        file.flush()
        parts = neat.DefaultReproduction, neat.DefaultSpeciesSet, neat.DefaultStagnation
        return neat.Config(neat.DefaultGenome, *parts, file.name)


def judge(genomes: list[tuple[int, Any]], _config: object) -> None:
    for _, genome in genomes:
        genome.fitness = random.random()


def time_peer(size: int, species: int, generations: int) -> dict[str, float]:
    random.seed(1)
    config = peer_config(size)
    population = neat.Population(config)
    # It has no target count, so a few genomes found one species each, and no more are let in.
    founders = dict(list(population.population.items())[:species])
    for threshold, genomes in (0, founders), (1e9, population.population):
        config.species_set_config.compatibility_threshold = threshold
        population.species.speciate(config, genomes, 0)

    start = time.process_time()
    population.run(judge, generations)
    return {
        "ms": (time.process_time() - start) * 1000 / generations,
        "species": len(population.species.species),
        "links": statistics.mean(len(g.connections) for g in population.population.values()),
    }


def cell(result: dict[str, float]) -> str:
    return f"{result['ms']:.4g} ({result['species']:.0f} species, {result['links']:.0f} links)"


def main(benchmark: str) -> None:
    print("| population | Evocade | neat-python | ratio |\n| --- | --- | --- | --- |")
    for size, species, generations in CASES:
        ours = json.loads(subprocess.check_output([benchmark, str(size), str(species)]))
        theirs = time_peer(size, species, generations)
        print(f"| {size:,} | {cell(ours)} | {cell(theirs)} | {theirs['ms'] / ours['ms']:.0f} |")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(sys.argv[1])
