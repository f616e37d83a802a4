"""What each of DQN's options gains on Snake: test scores of five seeds, on equal budgets.

Usage: python3 bench/dqn_options.py build/evocade
"""

import statistics
import sys

from training import train

SEEDS = range(1, 6)
BUDGETS = {"snake-dqn.json": 30, "snake-dqn-full.json": 150}  # generations: 150,000 updates each
OFF = {"double": False, "dueling": False, "prioritized": False, "n_step": 1, "dropout": 0}
ON = {"double": True, "dueling": True, "prioritized": True, "n_step": 20, "dropout": 0.05}


def cell(program: str, config: str, options: dict[str, float]) -> str:
    settings: dict[str, object] = {f"method.{key}": value for key, value in (OFF | options).items()}
    settings |= {"stop.generations": BUDGETS[config], "checkpoint.every": 0}
    scores = [train(program, config, settings | {"seed": seed})["test_score"] for seed in SEEDS]
    return f"{statistics.mean(scores):.0f} ({min(scores):.0f} to {max(scores):.0f})"


def main(program: str) -> None:
    rows = {"none": {}, **{f"`{key}`": {key: value} for key, value in ON.items()}, "all five": ON}
    print("| option |", " | ".join(f"`{config}`" for config in BUDGETS), "|")
    print("| --- " * (1 + len(BUDGETS)) + "|")
    for name, options in rows.items():
        cells = [cell(program, config, options) for config in BUDGETS]
        print(f"| {name} |", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(sys.argv[1])
