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


def race(
    trials: Mapping[Name, Trial],
    rounds: int = 0,
    doubtful: Callable[[dict[Name, Sample]], bool] = lambda _: False,
) -> dict[Name, Sample]:
    """Each trial's best. They take turns, so that a slow spell of the machine hits them all.

    A `doubtful` result is one that noise could tip, and it gets three times the rounds.
    """
    best: dict[Name, Sample] = {}

    def play(count: int) -> None:
        for name in list(trials) * count:
            sample = trials[name]()
            if name not in best or sample.rate > best[name].rate:
                best[name] = sample

    rounds = rounds or effort.rounds
    play(rounds)
    if not effort.quick and doubtful(best):
        play(2 * rounds)
    return best
