"""How time and memory grow when the work grows, far from the sizes that were tuned for.

python3 bench/growth.py build/evocade [WORD]   # only the rows that have WORD in their name

Time is the CPU time of a whole run, start-up and checkpoints included, for each unit of work, so a
flat row grows linearly. Memory is the peak.
"""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

Config = dict[str, Any]
ASTEROIDS = {"name": "asteroids"}


def config(game: Config, method: Config, episodes: int, generations: int) -> Config:
    evaluation = {"episodes": episodes, "validation_episodes": 1, "test_episodes": 1}
    checkpoint = {"every": max(generations // 3, 1)}
    stop = {"generations": generations}
    return {
        "game": game,
        "method": method,
        "evaluation": evaluation,
        "stop": stop,
        "checkpoint": checkpoint,
    }


def population(name: str, game: Config = ASTEROIDS) -> Callable[[int], Config]:
    return lambda size: config(game, {"name": name, "population": size}, 1, max(30_000 // size, 3))


def width(name: str, **more: object) -> Callable[[int], Config]:
    """One hidden layer, sized for this many weights."""
    return lambda size: config(
        ASTEROIDS, {"name": name, "hidden": [size // 11], **more}, 4, max(30_000 // size, 3)
    )


def board(side: int) -> Config:
    game = {
        "name": "snake",
        "width": side,
        "height": side,
        "observation": "space",
        "max_steps": 2000,
    }
    return config(game, {"name": "es", "population": 32}, 2, 30)


POPULATIONS, WEIGHTS = [10, 100, 1_000, 10_000, 100_000], [100, 1_000, 10_000, 100_000]
ROWS: dict[str, tuple[list[int], Callable[[int], Config]]] = {
    "neat, population": (POPULATIONS, population("neat")),
    "ga, population": (POPULATIONS, population("ga")),
    "es, population": (POPULATIONS, population("es")),
    "cmaes, population": (POPULATIONS, population("cmaes")),
    "nsga2, population": (POPULATIONS, population("nsga2", ASTEROIDS | {"shooting": True})),
    "neat, episodes": (
        [1, 10, 100, 1_000],
        lambda n: config(ASTEROIDS, {"name": "neat", "population": 50}, n, max(600 // n, 3)),
    ),
    "neat, generations": (
        [50, 500, 5_000],
        lambda n: config(ASTEROIDS, {"name": "neat", "population": 30}, 1, n),
    ),
    "ga, weights": (WEIGHTS, width("ga", population=20)),
    "es, weights": (WEIGHTS, width("es", population=20)),
    "cmaes, weights": (WEIGHTS, width("cmaes", population=20)),
    "snake, side": ([10, 32, 100], board),
}


def spend(command: list[str]) -> tuple[Config, float, float]:
    """The command's answer, its CPU seconds and its peak megabytes."""
    with tempfile.TemporaryFile() as answer:
        process = subprocess.Popen([*command, "--json"], stdout=answer, stderr=subprocess.DEVNULL)
        _, process.returncode, usage = os.wait4(process.pid, 0)
        answer.seek(0)
        summary = json.load(answer)
    if process.returncode:
        raise SystemExit(summary["error"])
    return summary, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def cell(program: str, name: str, size: int, settings: Config) -> str:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "config").write_text(json.dumps(settings))
        summary, seconds, megabytes = spend(
            [program, "run", f"{folder}/config", "--out", f"{folder}/run"]
        )
    work = summary["steps"] * (size / 100 if name.endswith("weights") else 1)
    return f"{size:,}: {1e9 * seconds / work:.3g} ns, {megabytes:.0f} MB"


def time_commands(program: str) -> None:
    print(
        "\n| population | `--version` | `inspect` | `eval` | `resume` to the start of play |\n|"
        + " --- |" * 5
    )
    for size in (100, 10_000, 100_000):
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "config").write_text(
                json.dumps(config(ASTEROIDS, {"name": "neat", "population": size}, 1, 2))
            )
            run = f"{folder}/run"
            spend([program, "run", f"{folder}/config", "--out", run])
            commands = [
                ["--version"],
                ["inspect", run],
                ["eval", run, "--episodes", "1000"],
                ["resume", run, "--set", "checkpoint.keep=4"],
            ]
            cells = [f"{1e3 * spend([program, *command])[1]:.0f} ms" for command in commands]
        print(f"| {size:,} | {' | '.join(cells)} |")


def main(program: str, word: str = "") -> None:
    print("| what grows | size: time a step (for each 100 weights, if those grow), memory |")
    print("| --- | --- |")
    for name, (sizes, make) in ROWS.items():
        if word in name:
            cells = [cell(program, name, size, make(size)) for size in sizes]
            print(f"| {name} | {'; '.join(cells)} |", flush=True)
    if word in "commands":
        time_commands(program)


if __name__ == "__main__":
    main(*sys.argv[1:])
