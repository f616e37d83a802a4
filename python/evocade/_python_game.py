"""What all games in Python share as a plugin's table: their identity and their errors."""

import ctypes as c
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NoReturn

from . import _library as lib
from ._library import library


class PythonGame:
    """ctypes would swallow an exception, so each callback hands its own to the library."""

    def __init__(
        self, table: lib.Plugin, description: dict[str, Any], gymnasium_id: str | None = None
    ) -> None:
        self.table = table
        self.exception: BaseException | None = None
        self.description = lib.to_json(description).encode()
        self._id = gymnasium_id and gymnasium_id.encode()

    @contextmanager
    def in_use(self) -> Iterator[None]:
        """To the library's calls within."""
        self.exception = None
        library.evo_describe_game(self.description)
        library.evo_set_game_id(self._id)
        try:
            yield
        finally:
            library.evo_describe_game(None)
            library.evo_set_game_id(None)

    def close(self) -> None:
        """Frees what the user's game holds."""

    def raise_failure(self, status: int) -> NoReturn:
        """Of a call of the library, with the game's exception as its cause."""
        refused = isinstance(self.exception, lib.BadInput)
        raise lib.failure(lib.BAD_INPUT if refused else status) from self.exception

    def _keep_error(self, exception: BaseException, place: str = "") -> int | None:
        """The address of its text, which must outlive the callback."""
        self.exception = exception
        text = place + traceback.format_exc().rstrip()
        if isinstance(exception, lib.BadInput):
            text = f"{place.strip()} {exception}".strip()
        self._error = c.c_char_p(text.encode(errors="replace"))
        return c.cast(self._error, c.c_void_p).value
