"""Runs and resumes training."""

import ctypes as c
import json
import os
import sys
import time
from collections.abc import Callable, Mapping
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from . import _library as lib
from ._env_game import open_game
from ._interruption import interruptible
from ._library import StrPath, library
from ._making import EnvSource
from ._method import Method, OwnMethod
from ._progress import Progress, progress_of
from ._python_game import PythonGame
from ._stopped import Stopped, pass_on_termination

Summary = dict[str, Any]


Watcher = Callable[[Progress], object]


@dataclass
class Request:
    """What a caller asks of a run, besides its configuration and its game."""

    out: StrPath | None = None
    resume: bool = False
    overrides: list[str] = field(default_factory=list)  # as for --set
    time_limit: float = 0
    progress: bool | Watcher = True
    accept_changed_game: bool = False


Call = Callable[[Request], Summary]
# `evocade run SCRIPT` steps in here, to add its options to the script's own.
supervisor: Callable[[Call, Request], Summary] | None = None


def rank() -> int:
    """This process's MPI rank, or 0 when alone. All ranks must call it, if before any training."""
    mine = c.c_int()
    lib.check(library.evo_ranks(c.byref(mine), c.byref(c.c_int())))
    return mine.value


def run(
    config: Mapping[str, Any] | StrPath,
    env: EnvSource | None = None,
    *,
    out: StrPath | None = None,
    resume: bool = False,
    settings: Mapping[str, Any] | None = None,
    time_limit: float = 0,
    progress: bool | Watcher = True,
    accept_changed_game: bool = False,
    method: Method | None = None,
    comm: Any = None,
) -> Summary:
    """Trains until the run has finished, and returns what `evocade run --json` prints.

    Under mpirun, every rank makes this call and gets the same answer.

    config: a configuration, or its file.
    env: a Gymnasium id, a function that makes an environment, or a VectorGame. Without it, config
        names the game.
    out: the run's folder; without it, a new one under runs/.
    resume: go on with the run in `out`, if it holds one.
    settings: overrides, such as {"stop.generations": 500}.
    time_limit: in seconds; 0 is none.
    progress: whether to print it. Or a function that rank 0 calls at the start and after each
        generation, and that stops the run by returning True.
    accept_changed_game: go on although the game has changed.
    method: your own, with ask() and tell(scores). It is pickled into each checkpoint. The "method"
        section then holds only the network's settings.
    comm: an mpi4py communicator, whose ranks then play in place of all.

    Raises Stopped after a signal, at the time limit, or when `progress` says so.
    """
    request = Request(out, resume, _overrides(settings), time_limit, progress, accept_changed_game)
    if isinstance(config, Mapping):
        return _train(library.evo_train_json, lib.to_json(dict(config)), env, request, method, comm)
    return _train(library.evo_train_file, config, env, request, method, comm)


def resume(
    path: StrPath,
    env: EnvSource | None = None,
    *,
    out: StrPath | None = None,
    settings: Mapping[str, Any] | None = None,
    time_limit: float = 0,
    progress: bool | Watcher = True,
    accept_changed_game: bool = False,
    method: Method | None = None,
    comm: Any = None,
) -> Summary:
    """Goes on with a run's folder or a checkpoint, on the same `env`. The rest is as for run.

    With `out`, `settings` may change the method's, the game's and the evaluation's settings too.
    """
    request = Request(out, False, _overrides(settings), time_limit, progress, accept_changed_game)
    return _train(library.evo_train_resume, path, env, request, method, comm)


def _overrides(settings: Mapping[str, Any] | None) -> list[str]:
    return [f"{key}={lib.to_json(value)}" for key, value in (settings or {}).items()]


def _say(line: str) -> None:
    if sys.stderr:  # None if it is closed
        print("".join(x if x.isprintable() else "?" for x in line), file=sys.stderr, flush=True)


def _failed(count: int) -> str:
    return f" ({count} failed)" if count else ""


class _Printer:
    """A line every 2 s at first, and every minute in a long run."""

    def __init__(self) -> None:
        self.began = self.shown = time.monotonic()
        self.steps: int | None = None

    def __call__(self, at: Progress) -> None:
        now = time.monotonic()
        if self.steps is None:
            _say(f"Training in {at.folder}, from generation {at.generations}")
        elif now - self.shown >= min(max((now - self.began) / 10, 2), 60):
            pace = (at.total_steps - self.steps) / (now - self.shown)
            scores = (
                f"champion {at.validation:.5g}{_failed(at.validation_failures)}  best {at.best:.5g}"
            )
            _say(f"gen {at.generations}  {scores}  {pace:,.0f} steps/s")
        else:
            return
        self.shown, self.steps = now, at.total_steps


def _print_ending(summary: Summary, finished: bool) -> None:
    how = f"after {summary['generations']} generations ({summary['stop_reason']})"
    if not finished:
        _say(f"Stopped {how}; {summary['folder']} can be resumed")
    elif summary["test_score"] is None:
        _say(f"Finished {how}, without a finite test score")
    else:
        failed = _failed(summary["test"].get("failed_episodes", 0))
        doubt = ", in a game that is not repeatable" if summary.get("repeatable") is False else ""
        _say(f"Finished {how}: test score {summary['test_score']:.5g}{failed}{doubt}")


def _train(
    entry: Any,
    source: StrPath,
    env: EnvSource | None,
    request: Request,
    method: Method | None,
    comm: Any,
) -> Summary:
    def call(final: Request) -> Summary:
        with lib.using(comm), interruptible(), ExitStack() as stack:
            # First, since making an environment may draw from the global generators.
            own = None if method is None else OwnMethod(method)
            env_game = None if env is None else stack.enter_context(closing(open_game(env)))
            if own:
                stack.enter_context(own.in_use())
            if env_game:
                stack.enter_context(env_game.in_use())
            return _call_library(entry, source, env_game, own, final)

    return supervisor(call, request) if supervisor else call(request)


def _call_library(
    entry: Any,
    source: StrPath,
    env_game: PythonGame | None,
    own: OwnMethod | None,
    request: Request,
) -> Summary:
    watcher = _Printer() if request.progress is True else request.progress
    raised: list[BaseException] = []

    def on_progress(_context: int, pointer: Any) -> bool:
        try:
            answer = watcher and watcher(progress_of(pointer.contents))
            return answer is True or answer is np.True_
        except BaseException as exception:
            raised.append(exception)
            return True

    options = lib.TrainOptions(
        out=None if request.out is None else os.fsencode(request.out),
        overrides=lib.texts(request.overrides),
        game=c.pointer(env_game.table) if env_game else None,
        on_progress=lib.OnProgress(on_progress) if watcher else lib.OnProgress(),
        time_limit=request.time_limit,
        resume=request.resume,
        catch_signals=True,
        accept_changed_game=request.accept_changed_game,
    )
    text = c.c_char_p()
    lib.log_notices()
    status = entry(os.fsencode(source), c.byref(options), c.byref(text))
    if status not in (lib.OK, lib.STOPPED):
        if own and own.exception:
            raise own.exception
        if env_game:
            env_game.raise_failure(status)
        raise lib.failure(status)
    summary: Summary = json.loads(lib.take_text(text))
    if raised:
        raise raised[0]
    if request.progress is True and rank() == 0:
        _print_ending(summary, status == lib.OK)
    if status == lib.STOPPED:
        pass_on_termination(summary)
        raise Stopped(summary)
    return summary
