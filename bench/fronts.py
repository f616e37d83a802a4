"""Plays every member of a run's front on fresh episodes, to see whether its trade-off holds.

Usage: python3 bench/fronts.py RUN
"""

import csv
import statistics
import sys
from pathlib import Path

from common.programs import PROGRAM, execute

Point = list[float]


def fresh_objectives(run: Path, member: str) -> dict[str, float]:
    return dict(execute(PROGRAM, "eval", run, "--member", member, "--json").answer["objectives"])


def dominates(a: Point, b: Point) -> bool:
    return a != b and all(x >= y for x, y in zip(a, b, strict=True))


def main(run: Path) -> None:
    with open(run / "front.csv", newline="") as file:
        claimed = list(csv.DictReader(file))
    fresh = [fresh_objectives(run, row["member"]) for row in claimed]
    points = [list(member.values()) for member in fresh]
    standing = {tuple(b) for b in points if not any(dominates(a, b) for a in points)}
    print(f"{len(standing)} of {len(points)} members are not dominated on fresh episodes")
    for column, name in enumerate(fresh[0]):
        values = [point[column] for point in standing]
        agreement = statistics.correlation(
            [float(row[name]) for row in claimed], [point[column] for point in points]
        )
        print(
            f"{name}: theirs runs from {min(values):.4g} to {max(values):.4g};"
            f" front.csv and fresh episodes correlate by {agreement:.3f}"
        )


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
