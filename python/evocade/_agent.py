"""A trained network, ready to play."""

import ctypes as c
import json
import os
import weakref
from typing import Any

import numpy as np

from . import _library as lib
from ._library import StrPath, library
from ._spaces import Motions, Senses


class Agent:
    """Call it with an observation to get the action that it chose in training, to the bit.

    It needs neither its game nor MPI, and can be copied and pickled. A copy starts reset.
    """

    def __init__(self, text: str) -> None:
        """From the text of a champion.json or of an exported JSON."""
        self._handle = c.c_void_p()
        lib.check(library.evo_agent_from_json(text.encode(), c.byref(self._handle)))
        weakref.finalize(self, library.evo_agent_close, self._handle)
        #: All of champion.json: the game, what inputs and outputs mean, and the network.
        self.description: dict[str, Any] = json.loads(self.to_json())
        inputs, actions = self.description["inputs"], self.description.get("actions", [])
        controls = [] if actions else [output["name"] for output in self.description["outputs"]]
        self._senses, self._motions = Senses(inputs), Motions(actions, controls)
        self._inputs = np.zeros(len(inputs), np.float32)
        self._action = np.zeros(self._motions.size, np.float32)
        self._buffers = [c.c_void_p(array.ctypes.data) for array in (self._inputs, self._action)]

    def reset(self) -> None:
        """Starts an episode: a recurrent network forgets the one before."""
        lib.check(library.evo_agent_reset(self._handle))

    def __call__(self, observation: Any) -> Any:
        """An int for a Discrete action space, and an array for a Box."""
        self._senses.write(observation, self._inputs)
        library.evo_agent_act(self._handle, *self._buffers)
        return self._motions.read(self._action)

    def to_json(self) -> str:
        return _json_of(self._handle)

    def export_onnx(self, path: StrPath) -> None:
        """Writes a model from observations to actions. It needs the onnx package."""
        from ._onnx import save

        save(self.description, self._senses, self._motions, path)

    def __reduce__(self) -> tuple[type["Agent"], tuple[str]]:
        return Agent, (self.to_json(),)


def _json_of(handle: c.c_void_p) -> str:
    text = c.c_char_p()
    lib.check(library.evo_agent_to_json(handle, c.byref(text)))
    return lib.take_text(text)


def load(path: StrPath) -> Agent:
    """The champion of a run's folder, or an exported JSON."""
    handle = c.c_void_p()
    lib.log_notices()
    lib.check(library.evo_agent_load(os.fsencode(path), c.byref(handle)))
    try:
        return Agent(_json_of(handle))
    finally:
        library.evo_agent_close(handle)
