"""What it costs to do next to nothing."""

import sys
from collections.abc import Iterator
from functools import partial

from common.programs import PROGRAM, ROOT, execute, scratch
from common.tables import duration, figure, table
from common.timing import Sample, effort, race

PACKAGES = ["gymnasium", "numpy"]
CONFIG = ROOT / "configs/xor-neat.json"
COMMANDS: dict[str, list[object]] = {
    "`evocade --version`": [PROGRAM, "--version"],
    "`evocade check`": [PROGRAM, "check", CONFIG],
    "`evocade run` that solves XOR": [PROGRAM, "run", CONFIG],
    "Python's `import evocade`": [sys.executable, "-c", "import evocade"],
    "Python's `import gymnasium`, which is part of that": [
        sys.executable,
        "-c",
        "import gymnasium",
    ],
}


def start(command: list[object]) -> Sample:
    with scratch() as folder:
        return execute(*command, folder=folder).sample()


def measure() -> Iterator[str]:
    best = race(
        {name: partial(start, words) for name, words in COMMANDS.items()}, 2 * effort.rounds
    )
    rows = ([name, duration(s.seconds), figure(s.megabytes)] for name, s in best.items())
    return table(["command", "time", "peak MB"], rows)
