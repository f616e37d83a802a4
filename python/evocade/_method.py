"""A user's object with ask and tell, as the library's evo_own_method."""

import ctypes as c
import functools
import io
import pickle
import pkgutil
import random
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, Protocol

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _library as lib
from ._library import library


class Method(Protocol):
    """It may have nominate() too, which gives more weights to validate, such as a mean."""

    def ask(self) -> ArrayLike:
        """The next generation: a row of weights for each network."""

    def tell(self, scores: NDArray[np.float64], /) -> object:
        """Their mean scores. Higher is better, and one whose episode failed has -inf."""


def _global_chance() -> tuple[Any, Any]:
    return random.getstate(), np.random.get_state(legacy=False)


def _set_global_chance(states: tuple[Any, Any]) -> None:
    random.setstate(states[0])
    np.random.set_state(states[1])


class _Pickler(pickle.Pickler):
    """A method that holds np.random.randn must get back the global generator, not a copy of it."""

    GLOBAL = {
        id(pkgutil.resolve_name(name)): name
        for name in ("numpy.random:randn.__self__", "random:random.__self__")
    }

    def reducer_override(self, item: object) -> Any:
        name = self.GLOBAL.get(id(item))
        return (pkgutil.resolve_name, (name,)) if name else NotImplemented


class OwnMethod:
    """Many methods, pycma among them, draw from the global generators. So the method has states of
    its own for those, which are saved with it and which no environment can disturb."""

    def __init__(self, method: Method) -> None:
        if isinstance(method, type) or not all(
            callable(getattr(method, name, None)) for name in ("ask", "tell")
        ):
            raise lib.BadInput(
                f"method is {method!r}, but must be an object with ask() and tell(scores); "
                "Evocade's own methods are named in the configuration"
            )
        self._method, self._name = method, type(method).__name__
        self._chance = _global_chance()
        self._handed: object = None  # the library reads it after the callback
        self.exception: BaseException | None = None
        nominates = hasattr(method, "nominate")
        self._table = lib.OwnMethod(
            name=self._name.encode(),
            ask=lib.GiveRows(self._guarded(functools.partial(self._give, "ask"))),
            tell=lib.TakeArray(self._guarded(self._tell)),
            save=lib.Save(self._guarded(self._save)),
            load=lib.TakeArray(self._guarded(self._load)),
            nominate=lib.GiveRows(self._guarded(functools.partial(self._give, "nominate")))
            if nominates
            else lib.GiveRows(),
        )

    @contextmanager
    def in_use(self) -> Iterator[None]:
        library.evo_use_method(c.byref(self._table))
        try:
            yield
        finally:
            library.evo_use_method(None)

    def _guarded(self, function: Callable[..., None]) -> Callable[..., int | None]:
        """ctypes would swallow an exception."""

        def call(_context: int, *arguments: Any) -> int | None:
            try:
                function(*arguments)
            except BaseException as exception:
                self.exception = exception
                text = self._handed = c.c_char_p(repr(exception).encode(errors="replace"))
                return c.cast(text, c.c_void_p).value
            return None

        return call

    def _call(self, name: str, *arguments: Any) -> Any:
        others = _global_chance()
        _set_global_chance(self._chance)
        try:
            return getattr(self._method, name)(*arguments)
        finally:
            self._chance = _global_chance()
            _set_global_chance(others)

    def _give(self, name: str, rows: Any) -> None:
        weights = self._call(name)
        try:
            rows[0], self._handed = lib.weight_rows(weights, rows[0].dimensions)
        except lib.BadInput as error:
            raise lib.BadInput(f"{name}: {error}") from None

    def _tell(self, address: int, count: int) -> None:
        self._call("tell", lib.view_of(address, count, float).copy())

    def _save(self, data: Any, size: Any) -> None:
        file = io.BytesIO()
        try:
            _Pickler(file).dump((self._method, self._chance))
        except (pickle.PicklingError, TypeError, AttributeError) as error:
            raise lib.BadInput(
                f"{self._name} goes into each checkpoint, but cannot be pickled: {error}"
            ) from error
        saved = self._handed = file.getvalue()
        data[0], size[0] = saved, len(saved)

    def _load(self, address: int, size: int) -> None:
        try:
            loaded, self._chance = pickle.loads(c.string_at(address, size))
        except (AttributeError, ImportError) as error:
            raise lib.BadInput(f"the checkpoint's method cannot be unpickled: {error}") from error
        if type(loaded) is not type(self._method):
            raise lib.BadInput(f"the run's method is {type(loaded).__name__}, not {self._name}")
        if hasattr(loaded, "__dict__"):  # so that the caller's object shows the run's state
            self._method.__dict__ = loaded.__dict__
        self._method = loaded
