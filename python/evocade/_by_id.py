"""The game "gymnasium": environments that the library asks for by their id and keywords."""

import ctypes as c
import json
import traceback
from collections.abc import Callable
from functools import partial
from typing import Any

from . import _library as lib
from ._env_game import EnvGame
from ._identity import describe_registered
from ._making import Env, make_by_id

_alive: list["_Environment"] = []  # the library points into these
_error = c.c_char_p()


def _error_of(action: Callable[..., object], *arguments: Any) -> int | None:
    """Calls it. Returns None, or the address of what went wrong."""
    try:
        action(*arguments)
    except BaseException as exception:
        refused = isinstance(exception, lib.BadInput)
        text = str(exception) if refused else traceback.format_exc().rstrip()
        _error.value = text.encode(errors="replace")
        return c.cast(_error, c.c_void_p).value
    return None


class _Environment:
    def __init__(self, name: str, keywords: dict[str, Any] | None) -> None:
        """Without keywords, it is the game of a script that gave env=name."""
        self._make = partial(make_by_id, name, **(keywords or {}))
        env = self._make()
        self.released = False
        if keywords is None:
            self._game = EnvGame(name, env)
        else:
            self._game = EnvGame(self._make, env, describe_registered(env))
        self.entries = lib.Environment(
            table=c.pointer(self._game.table),
            description=self._game.description,
            start_video=lib.StartVideo(partial(_error_of, self._start_video)),
            finish_video=lib.FinishVideo(partial(_error_of, self._finish_video)),
            release=lib.Finish(self._release),
        )
        self._renders = "rgb_array" in env.metadata.get("render_modes", ())

    def _start_video(self, first_step: int) -> None:
        try:
            from ._video import Filmed, Video, allow_for_no_display, cannot_render
        except ModuleNotFoundError as error:
            raise lib.BadInput("a video needs Pillow: pip install pillow") from error
        if not self._renders:
            raise cannot_render('its metadata has no "rgb_array" among the render_modes')
        allow_for_no_display()
        self._video = Video(first_step)

        def make_filmed() -> Env:
            return Filmed(self._make(render_mode="rgb_array"), self._video)

        self._game.switch_to(make_filmed)

    def _finish_video(self, most_bytes: int, address: int) -> None:
        gif = lib.Gif.from_address(address)
        self._gif, (gif.width, gif.height) = self._video.finish(most_bytes)
        gif.bytes, gif.size = self._gif, len(self._gif)

    def _release(self) -> None:
        self.released = True
        self._game.close()


def _make(name: bytes, keywords: bytes | None, address: int) -> None:
    _alive[:] = [x for x in _alive if not x.released]  # a callback cannot free itself
    made = _Environment(name.decode(), json.loads(keywords) if keywords else None)
    _alive.append(made)
    c.memmove(address, c.byref(made.entries), c.sizeof(made.entries))


def make_environment(name: bytes, keywords: bytes | None, address: int) -> int | None:
    """An evo_environment_maker."""
    return _error_of(_make, name, keywords, address)


MAKER = lib.EnvironmentMaker(make_environment)
