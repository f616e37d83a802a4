"""The run that jobs/local.sh starts, on one core."""

from collections.abc import Iterator

from common import programs
from common.tables import duration, millions, table
from common.timing import effort, race

PACKAGES: list[str] = []


def measure() -> Iterator[str]:
    short = programs.overrides({"stop.generations": 10}) if effort.quick else []
    runs = race(programs.on_each_set(programs.whole_run, "asteroids-neat.json", *short), rounds=1)
    rows = ([name, duration(run.seconds), millions(run.rate)] for name, run in runs.items())
    return table(["", "the whole run", "million steps a second"], rows)
