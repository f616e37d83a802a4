"""How the library interrupts a game in Python that hangs."""

import os
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType

from ._library import library

INTERRUPT = signal.SIGURG  # by default it is ignored, so a late one does no harm
# The callbacks that run the user's code. Only their exceptions reach the library.
CALLBACKS = ("reset", "step", "_open")
FILES = [os.path.join(os.path.dirname(__file__), x) for x in ("_env_game.py", "_vector_table.py")]


class Interrupted(BaseException):
    """Raised within a game that outlasts the time-out or a request to stop."""


def interrupt_game(_number: int, frame: FrameType | None) -> None:
    while frame and not (frame.f_code.co_filename in FILES and frame.f_code.co_name in CALLBACKS):
        frame = frame.f_back
    if frame:
        raise Interrupted


@contextmanager
def interruptible() -> Iterator[None]:
    """For the games of the library's calls within. Python takes signals only on its main thread."""
    possible = threading.current_thread() is threading.main_thread()
    before = signal.signal(INTERRUPT, interrupt_game) if possible else None
    library.evo_interrupt_game_by(INTERRUPT if possible else 0)
    try:
        yield
    finally:
        library.evo_interrupt_game_by(0)
        if possible:
            signal.signal(INTERRUPT, signal.SIG_DFL if before is None else before)
