"""What all games in Python share as a plugin's table: their identity, errors and interruption."""

import ctypes as c
import inspect
import signal
import threading
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any, NoReturn

from . import _library as lib
from ._library import library

INTERRUPT = signal.SIGURG  # by default it is ignored, so a late one does no harm


class Interrupted(BaseException):
    """Raised within a game that outlasts the time-out or a request to stop."""


class PythonGame:
    """ctypes would swallow an exception, so each callback hands its own to the library.

    A subclass names the callbacks that run the user's code `reset`, `step` and `_open`.
    """

    def __init__(self, table: lib.Plugin, description: dict[str, Any]) -> None:
        self.table = table
        self.exception: BaseException | None = None
        self._description = lib.to_json(description).encode()
        self._file = inspect.getfile(type(self))

    @contextmanager
    def in_use(self) -> Iterator[None]:
        """To the library's calls within."""
        self.exception = None
        interruptible = threading.current_thread() is threading.main_thread()
        before = signal.signal(INTERRUPT, self._interrupt) if interruptible else None
        library.evo_describe_game(self._description)
        library.evo_interrupt_game_by(INTERRUPT if interruptible else 0)
        try:
            yield
        finally:
            library.evo_describe_game(None)
            library.evo_interrupt_game_by(0)
            if interruptible:
                signal.signal(INTERRUPT, signal.SIG_DFL if before is None else before)

    def close(self) -> None:
        """Frees what the user's game holds."""

    def raise_failure(self, status: int) -> NoReturn:
        """Of a call of the library, with the game's exception as its cause."""
        refused = isinstance(self.exception, lib.BadInput)
        raise lib.failure(lib.BAD_INPUT if refused else status) from self.exception

    def _interrupt(self, _number: int, frame: FrameType | None) -> None:
        """Only within the callbacks, whose exceptions reach the library."""
        while frame and frame.f_code.co_filename != self._file:
            frame = frame.f_back
        if frame and frame.f_code.co_name in ("reset", "step", "_open"):
            raise Interrupted

    def _keep_error(self, exception: BaseException, place: str = "") -> int | None:
        """The address of its text, which must outlive the callback."""
        self.exception = exception
        text = place + traceback.format_exc().rstrip()
        if isinstance(exception, lib.BadInput):
            text = f"{place.strip()} {exception}".strip()
        self._error = c.c_char_p(text.encode(errors="replace"))
        return c.cast(self._error, c.c_void_p).value
