"""The exception of a run that ended early."""

import functools
import multiprocessing
import signal
import sys
from types import TracebackType
from typing import Any

from ._library import STOPPED


class Stopped(Exception):
    """The run ended early, and can be resumed. Uncaught, it ends a script quietly, with 75."""

    code = STOPPED

    def __init__(self, summary: dict[str, Any]) -> None:
        super().__init__(summary)
        self.summary = summary
        if getattr(sys.excepthook, "func", None) is not _exit_quietly:
            sys.excepthook = functools.partial(_exit_quietly, sys.excepthook)

    def __str__(self) -> str:
        folder, reason = self.summary.get("folder"), self.summary.get("stop_reason")
        return f"{folder} stopped ({reason}), and can be resumed"


def _exit_quietly(
    usual: Any, kind: type[BaseException], error: BaseException, trace: TracebackType | None
) -> None:
    interactive = hasattr(sys, "ps1") or sys.flags.inspect
    if isinstance(error, Stopped) and not interactive:
        sys.exit(STOPPED)
    usual(kind, error, trace)


def pass_on_termination(summary: dict[str, Any]) -> None:
    """A pool ends its workers by SIGTERM and then waits, so one that only raised would hang it."""
    if multiprocessing.parent_process() and summary.get("signal") == signal.SIGTERM:
        signal.raise_signal(signal.SIGTERM)
