"""How far a run has come."""

import math
import os
from dataclasses import dataclass, field, fields
from typing import Any

from ._library import Standing


@dataclass(frozen=True)
class Progress:
    """Counts are since the run began. A score that is not known yet is NaN.

    Each column of history.csv is an attribute, and `columns` has them all.
    """

    folder: str
    generations: int
    evaluations: int
    steps: int
    seconds: float
    best: float  # the latest generation's best fitness
    validation: float  # the champion's score
    done: float  # the share of the nearest counted stop
    total_steps: int  # with those of validation
    validation_failures: int  # the champion's failed episodes
    mean: float = math.nan  # the latest generation's mean fitness
    non_finite: int = 0  # its candidates without a finite fitness
    #: The method's and the opponents' own columns. NEAT's species_sizes is a text.
    measures: dict[str, float | str] = field(default_factory=dict, hash=False)

    @property
    def generation(self) -> int:
        """history.csv's name for `generations`."""
        return self.generations

    @property
    def columns(self) -> dict[str, float | str]:
        """The generation's row of history.csv."""
        names = ["generation", "evaluations", "steps", "seconds", "best", "mean", "validation"]
        names += ["non_finite", *self.measures, "total_steps", "validation_failures"]
        return {name: getattr(self, name) for name in names}

    def __getattr__(self, name: str) -> Any:
        try:
            return vars(self)["measures"][name]
        except KeyError:
            raise AttributeError(f"this run's progress has no {name!r}") from None


def progress_of(standing: Standing) -> Progress:
    values = {x.name: getattr(standing, x.name) for x in fields(Progress)}
    values["folder"] = os.fsdecode(standing.folder)
    values["measures"] = {
        column.name.decode(): column.value if column.text is None else column.text.decode()
        for column in standing.measures[: standing.measure_count]
    }
    return Progress(**values)
