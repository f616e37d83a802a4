"""Runs `evocade` and the benchmarks' C programs, from build/ or the folder $EVOCADE_BUILD."""

import json
import os
import subprocess
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any

from .timing import Sample, Trial, cpu_seconds

Json = dict[str, Any]

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("EVOCADE_BUILD", ROOT / "build")).resolve()
PROGRAM = BUILD / "evocade"
VECTOR_SETS = {"avx512": "AVX-512", "avx2": "AVX2", "neon": "NEON"}

#: The least that a run can do besides training.
BARE: Json = {
    "evaluation.validation_candidates": 1,
    "evaluation.validation_episodes": 1,
    "evaluation.test_episodes": 1,
    "checkpoint.every": 0,
}


class Refused(Exception):
    """A program found its input bad."""


@dataclass(frozen=True)
class Finished:
    output: str
    errors: str
    seconds: float  # of CPU, from the process's start to its end, with its children
    megabytes: float

    @property
    def answer(self) -> Json:
        return dict(json.loads(self.output))

    def sample(self, work: float = 1) -> Sample:
        return Sample(work, self.seconds, self.megabytes)


@contextmanager
def scratch() -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        yield Path(folder)


def execute(*words: object, folder: Path | None = None) -> Finished:
    """GNU time reads the peak memory: a child of ours would start its count at our own size."""
    command = [json.dumps(word) if isinstance(word, dict) else str(word) for word in words]
    began = cpu_seconds()
    done = subprocess.run(["time", "-f\n%M", *command], cwd=folder, capture_output=True, text=True)
    seconds = cpu_seconds() - began
    errors, _, kibibytes = done.stderr.rstrip().rpartition("\n")
    if done.returncode:
        raise (Refused if done.returncode == 2 else RuntimeError)(f"{command}: {errors}")
    return Finished(done.stdout, errors, seconds, int(kibibytes) * 1024 / 1e6)


def overrides(settings: Mapping[str, object]) -> list[str]:
    return [f"--set={key}={json.dumps(value)}" for key, value in settings.items()]


def configure(game: Json, method: Json, settings: Mapping[str, object] = BARE) -> Json:
    """A configuration. The keys of `settings` are SECTION.KEY."""
    config = {"game": dict(game), "method": dict(method)}
    for name, value in settings.items():
        section, key = name.split(".")
        config.setdefault(section, {})[key] = value
    return config


def gameless(config: Json) -> Json:
    return {key: section for key, section in config.items() if key != "game"}


def evocade(
    command: str, config: Json | str, *options: object, via: Sequence[str] = ()
) -> Finished:
    """On a configuration or the name of one in configs/, in a folder that is thrown away."""
    with scratch() as folder:
        path = ROOT / "configs" / config if isinstance(config, str) else folder / "config.json"
        if not isinstance(config, str):
            path.write_text(json.dumps(config))
        return execute(*via, PROGRAM, command, path, "--json", *options, folder=folder)


def trained(run: Path, config: Json) -> Path:
    """Trains into that folder, unless that has been done."""
    if not run.exists():
        evocade("run", config, "--out", run)
    return run


def copies_of(run: Path, name: str) -> Json:
    """A method, es or neat, whose candidates all stay close to the run's champion."""
    changes = {
        "es": ["learning_rate"],
        "neat": ["reset", "toggle", "add_link", "add_node", "delete_link", "delete_node"],
    }
    return {"name": name, "start_from": str(run), "sigma": 0.001} | dict.fromkeys(changes[name], 0)


def whole_run(config: Json | str, *options: object) -> Sample:
    """The training steps of `evocade run`, in all the time that it takes."""
    done = evocade("run", config, *options)
    return done.sample(done.answer["steps"])


def built(name: str) -> str:
    return str(BUILD / "bench" / f"bench_{name}")


def self_timed(name: str, *words: object) -> Sample:
    """The sample that the program bench_NAME prints."""
    with scratch() as folder:
        done = execute(built(name), *words, folder=folder)
    return Sample(done.answer["work"], done.answer["seconds"], done.megabytes)


def generations(config: Json, *options: object) -> Sample:
    """The training steps of a run, in the time of its generations alone."""
    return self_timed("library", "train", config, "run", *options)


def rollouts(game: Json, activation: str, length: int, width: int, *options: str) -> Sample:
    _, isa = options  # bench_rollouts takes the NAME of `--isa NAME` by position
    answer = execute(built("rollouts"), game, isa, activation, length, width).answer
    return Sample(answer["steps"], answer["steps"] / answer["steps_per_second"])


@cache
def vector_sets() -> list[str]:
    """Those of this processor, the widest first."""
    return [
        isa
        for isa in VECTOR_SETS
        if not subprocess.run([PROGRAM, "list", "--isa", isa], capture_output=True).returncode
    ]


def set_names() -> list[str]:
    return [VECTOR_SETS[isa] for isa in vector_sets()]


def on_each_set(measure: Callable[..., Sample], *words: object) -> dict[str, Trial]:
    return {VECTOR_SETS[isa]: partial(measure, *words, "--isa", isa) for isa in vector_sets()}
