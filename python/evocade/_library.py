"""libevocade through ctypes. The structures mirror those of include/evocade/."""

import ctypes as c
import json
import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
StrPath = str | os.PathLike[str]

OK, FAILED, BAD_INPUT, STOPPED = 0, 1, 2, 75
PLUGIN_ABI = 2
MAX_VALUE = 1e9  # of an input or a control
LEGAL_ABOVE = 0.5  # of an input in a mask
MAX_SHAPES = 4096
MAX_ENVS = 2**20

logger = logging.getLogger("evocade")


class Error(Exception):
    """A call failed. If an environment was the cause, the message holds its traceback."""


class BadInput(Error, ValueError):
    """A configuration, file, space or argument was refused."""


def _fields(**types: Any) -> list[tuple[str, Any]]:
    return list(types.items())


Texts = c.POINTER(c.c_char_p)


class Range(c.Structure):
    _fields_ = _fields(name=c.c_char_p, low=c.c_float, high=c.c_float)


class Layout(c.Structure):
    _fields_ = _fields(
        inputs=c.c_int,
        input_names=Texts,
        actions=c.c_int,
        action_names=Texts,
        idle_action=c.c_int,
        controls=c.c_int,
        ranges=c.POINTER(Range),
        objectives=c.c_int,
        objective_names=Texts,
        can_win=c.c_bool,
    )


class Turn(c.Structure):
    _fields_ = _fields(
        observation=c.c_void_p,
        reward=c.c_float,
        terminated=c.c_bool,
        truncated=c.c_bool,
        won=c.c_bool,
        error=c.c_char_p,
    )


class Turns(c.Structure):
    _fields_ = _fields(
        observations=c.c_void_p,
        rewards=c.c_void_p,
        scores=c.c_void_p,
        terminated=c.c_void_p,
        truncated=c.c_void_p,
        won=c.c_void_p,
    )


class Parameter(c.Structure):
    _fields_ = _fields(
        name=c.c_char_p, usual=c.c_double, min=c.c_double, max=c.c_double, usual_text=c.c_char_p
    )


class Value(c.Structure):
    _fields_ = _fields(number=c.c_double, text=c.c_char_p)


class Setup(c.Structure):
    _fields_ = _fields(
        settings=c.POINTER(Value),
        data=c.c_void_p,
        layout=Layout,
        state_size=c.c_size_t,
        max_steps=c.c_int,
        options=c.POINTER(c.c_int),
        masked=c.c_bool,
    )


class Rows(c.Structure):
    _fields_ = _fields(
        count=c.c_int,
        slots=c.c_void_p,
        seeds=c.c_void_p,
        actions=c.c_void_p,
        observations=c.c_void_p,
        rewards=c.c_void_p,
        terminated=c.c_void_p,
        truncated=c.c_void_p,
        won=c.c_void_p,
    )


# Plain addresses reach a callback faster than typed pointers do.
Reset = c.CFUNCTYPE(None, c.c_void_p, c.c_void_p, c.c_uint64, c.c_void_p)
Step = c.CFUNCTYPE(None, c.c_void_p, c.c_void_p, c.c_void_p, c.c_void_p)
Open = c.CFUNCTYPE(c.c_void_p, c.c_void_p)
Close = c.CFUNCTYPE(None, c.c_void_p)
Release = c.CFUNCTYPE(None, c.c_void_p, c.c_void_p)
PlayRows = c.CFUNCTYPE(c.c_void_p, c.c_void_p, c.c_void_p, c.c_void_p)


class VectorGame(c.Structure):
    _fields_ = _fields(width=c.c_int, reset=PlayRows, step=PlayRows)


class Plugin(c.Structure):
    _fields_ = _fields(
        abi=c.c_int,
        name=c.c_char_p,
        layout=Layout,
        state_size=c.c_size_t,
        max_steps=c.c_int,
        reset=Reset,
        step=Step,
        parameters=c.POINTER(Parameter),
        open=Open,
        close=Close,
        release=Release,
        score=c.c_void_p,
        draw=c.c_void_p,
        action_for_keys=c.c_void_p,
        reseed=c.c_void_p,
        frames_per_second=c.c_int,
        deterministic=c.c_bool,
        slow=c.c_bool,
        copyable=c.c_bool,
        options=c.POINTER(c.c_int),
        masked=c.c_bool,
        vector=c.POINTER(VectorGame),
    )


class Gif(c.Structure):
    _fields_ = _fields(bytes=c.c_char_p, size=c.c_size_t, width=c.c_int, height=c.c_int)


StartVideo = c.CFUNCTYPE(c.c_void_p, c.c_uint32)
FinishVideo = c.CFUNCTYPE(c.c_void_p, c.c_size_t, c.c_void_p)
Finish = c.CFUNCTYPE(None)
EnvironmentMaker = c.CFUNCTYPE(c.c_void_p, c.c_char_p, c.c_char_p, c.c_void_p)


class Environment(c.Structure):
    _fields_ = _fields(
        table=c.POINTER(Plugin),
        description=c.c_char_p,
        start_video=StartVideo,
        finish_video=FinishVideo,
        release=Finish,
    )


class Column(c.Structure):
    _fields_ = _fields(name=c.c_char_p, value=c.c_double, text=c.c_char_p)


class Standing(c.Structure):
    _fields_ = _fields(
        folder=c.c_char_p,
        generations=c.c_uint64,
        evaluations=c.c_uint64,
        steps=c.c_uint64,
        seconds=c.c_double,
        best=c.c_double,
        validation=c.c_double,
        done=c.c_double,
        total_steps=c.c_uint64,
        validation_failures=c.c_uint64,
        mean=c.c_double,
        non_finite=c.c_uint64,
        measures=c.POINTER(Column),
        measure_count=c.c_int,
    )


OnProgress = c.CFUNCTYPE(c.c_bool, c.c_void_p, c.POINTER(Standing))


class TrainOptions(c.Structure):
    _fields_ = _fields(
        out=c.c_char_p,
        overrides=Texts,
        game=c.POINTER(Plugin),
        on_progress=OnProgress,
        context=c.c_void_p,
        time_limit=c.c_double,
        resume=c.c_bool,
        catch_signals=c.c_bool,
        accept_changed_game=c.c_bool,
    )


class Shape(c.Structure):
    _fields_ = _fields(
        figure=c.c_int, role=c.c_int, x=c.c_float, y=c.c_float, a=c.c_float, b=c.c_float
    )


class Scene(c.Structure):
    _fields_ = _fields(width=c.c_float, height=c.c_float, count=c.c_int, shapes=Shape * MAX_SHAPES)


class Goal(c.Structure):
    _fields_ = _fields(
        seed=c.c_uint64,
        dimensions=c.c_size_t,
        low=c.c_void_p,
        high=c.c_void_p,
        start=c.c_void_p,
        layout=Layout,
        noisy=c.c_bool,
    )


class WeightRows(c.Structure):
    _fields_ = _fields(weights=c.c_void_p, count=c.c_size_t, dimensions=c.c_size_t)


class EvaluateOptions(c.Structure):
    _fields_ = _fields(episodes=c.c_int, seed=c.c_uint64, catch_signals=c.c_bool)


class Scores(c.Structure):
    _fields_ = _fields(means=c.c_void_p, count=c.c_size_t, steps=c.c_uint64)


# Each returns the address of an error's text, or NULL.
GiveRows = c.CFUNCTYPE(c.c_void_p, c.c_void_p, c.POINTER(WeightRows))
TakeArray = c.CFUNCTYPE(c.c_void_p, c.c_void_p, c.c_void_p, c.c_size_t)
Save = c.CFUNCTYPE(c.c_void_p, c.c_void_p, c.POINTER(c.c_char_p), c.POINTER(c.c_size_t))


class OwnMethod(c.Structure):
    _fields_ = _fields(
        name=c.c_char_p,
        context=c.c_void_p,
        ask=GiveRows,
        tell=TakeArray,
        save=Save,
        load=TakeArray,
        nominate=GiveRows,
    )


# Calls pass ctypes objects, so only results other than an int need declaring.
library = c.CDLL(os.environ.get("EVOCADE_LIBRARY", str(Path(__file__).with_name("libevocade.so"))))
library.evo_version.restype = c.c_char_p
library.evo_last_error.restype = c.c_char_p
library.evo_env_name.restype = c.c_char_p
library.evo_env_layout.restype = c.POINTER(Layout)
library.evo_env_options.restype = c.POINTER(c.c_int)
library.evo_env_is_masked.restype = c.c_bool
library.evo_env_score.restype = c.c_double
library.evo_evolver_point.restype = c.c_void_p
library.evo_evolver_best_fitness.restype = c.c_double
library.evo_evaluator_dimensions.restype = c.c_size_t
library.evo_use_method.restype = None
library.evo_use_communicator.restype = None
library.evo_agent_act.restype = None
library.evo_describe_game.restype = None
library.evo_set_game_id.restype = None
library.evo_use_gymnasium.restype = None
library.evo_interrupt_game_by.restype = None

_log_notice = c.CFUNCTYPE(None, c.c_void_p, c.c_char_p)(
    lambda _, message: logger.warning("evocade: %s", message.decode(errors="replace"))
)


def log_notices() -> None:
    library.evo_set_notice_handler(_log_notice, None)


def failure(status: int) -> Error:
    message = library.evo_last_error().decode(errors="replace")
    return BadInput(message) if status == BAD_INPUT else Error(message)


def check(status: int) -> None:
    if status != OK:
        raise failure(status)


def take_text(text: c.c_char_p) -> str:
    """Copies a text that the library handed over, and frees it."""
    copy = os.fsdecode(text.value or b"")
    library.evo_free(text)
    return copy


def texts(words: list[str]) -> c.Array[c.c_char_p]:
    """With a NULL at the end."""
    return (c.c_char_p * (len(words) + 1))(*map(os.fsencode, words))


def to_json(value: object) -> str:
    """Takes paths and NumPy's values too."""

    def plain(item: Any) -> object:
        return item.tolist() if isinstance(item, np.ndarray | np.generic) else os.fspath(item)

    try:
        return json.dumps(value, default=plain, allow_nan=False)
    except (TypeError, ValueError) as error:
        raise BadInput(f"the settings are not JSON: {error}") from None


def view_of(address: int, count: int, kind: type = np.float32) -> NDArray[Any]:
    """Of the library's memory. Making one costs more than all the rest of a step, so keep it."""
    memory = (c.c_char * (count * np.dtype(kind).itemsize)).from_address(address)
    return np.frombuffer(memoryview(memory), kind)


def pointer_to(array: NDArray[Any]) -> Any:
    """As an argument that a call need not convert. It keeps the array alive."""
    return c.byref(c.c_char.from_buffer(array.data))


def weight_rows(weights: Any, dimensions: int) -> tuple[WeightRows, NDArray[np.float64]]:
    """And the array that they point into. The library checks the values."""
    try:
        array = np.asarray(weights)
        array = array.astype(float, "C", "same_kind", copy=False)
    except (TypeError, ValueError):
        raise BadInput(f"the weights must be numbers, in rows of {dimensions}") from None
    if array.shape == (0,):
        array = array.reshape(0, dimensions)
    if array.shape[1:] != (dimensions,):
        raise BadInput(
            f"the weights have the shape {array.shape}, but must have (networks, {dimensions})"
        )
    return WeightRows(array.ctypes.data, *array.shape), array


@contextmanager
def using(comm: Any) -> Iterator[None]:
    """Has the calls within use an mpi4py communicator, unless it is None."""
    if comm is None:
        yield
        return
    if not hasattr(comm, "py2f") or not comm:
        raise BadInput(f"comm is {comm!r}, but must be an mpi4py communicator that has this rank")
    library.evo_use_communicator(c.byref(c.c_int(comm.py2f())))
    try:
        yield
    finally:
        library.evo_use_communicator(None)


def fill(target: Floats, values: Any, what: str) -> None:
    """Copies values of any shape, without NumPy's broadcasting."""
    array = np.asarray(values)
    if array.size != target.size:
        raise BadInput(f"{what} has {array.size} numbers, but must have {target.size}")
    target[:] = array.ravel()
