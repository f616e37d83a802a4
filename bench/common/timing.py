"""The one way to time: CPU seconds, the contenders by turns, and the best of several rounds."""

import gc
import resource
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TypeVar

Name = TypeVar("Name")


@dataclass
class Effort:
    rounds: int = 3
    seconds: float = 0.25  # of one trial, where the work can be cut to any length
    quick: bool = False  # leave out the largest cases


effort = Effort()


@dataclass(frozen=True)
class Sample:
    work: float
    seconds: float
    megabytes: float = 0  # at the peak, if the work had a process of its own

    @property
    def rate(self) -> float:
        return self.work / self.seconds

    @property
    def each(self) -> float:
        return self.seconds / self.work


Trial = Callable[[], Sample]


def cpu_seconds() -> float:
    """Of this process, and of the children that it has waited for."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def timed(job: Callable[[], float], at_least: float = 0) -> Sample:
    """Calls a job, which returns how much work it did, once or until `at_least` seconds are up."""
    gc.freeze()  # or a job's collections would walk all that other peers have imported
    began, work = cpu_seconds(), job()
    while (seconds := cpu_seconds() - began) < at_least:
        work += job()
    gc.unfreeze()
    return Sample(work, seconds)


def repeated(job: Callable[[], float]) -> Trial:
    return lambda: timed(job, effort.seconds)


def fastest(*samples: Sample) -> Sample:
    return max(samples, key=lambda sample: sample.rate)


def race(trials: Mapping[Name, Trial], rounds: int = 0) -> dict[Name, Sample]:
    """Each trial's best. They take turns, so that a slow spell of the machine hits them all."""
    laps = [{name: run() for name, run in trials.items()} for _ in range(rounds or effort.rounds)]
    return {name: fastest(*(lap[name] for lap in laps)) for name in trials}
