"""Compares plain, feed-forward and co-evolved training on Asteroids, at equal steps.

python3 bench/asteroids_variants.py build/evocade
"""

import statistics
import sys

from training import train

STEPS, SEEDS = 400_000_000, range(1, 6)
VARIANTS: dict[str, tuple[str, dict[str, object]]] = {
    "recurrent": ("asteroids-neat.json", {}),
    "feed-forward": ("asteroids-neat.json", {"method.recurrent": False}),
    "recurrent, co-evolved": ("asteroids-neat-coevolution.json", {}),
}


def main(program: str) -> None:
    print("| training | test scores | median |\n| --- | --- | --- |")
    for name, (config, settings) in VARIANTS.items():
        budget = settings | {"stop": {"steps": STEPS}, "checkpoint.every": 0}
        budget["evaluation.episodes"] = 48
        scores = [train(program, config, budget | {"seed": seed})["test_score"] for seed in SEEDS]
        listed = ", ".join(f"{score:.0f}" for score in scores)
        print(f"| {name} | {listed} | {statistics.median(scores):.0f} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1])
