"""A trained network, ready to play."""

import ctypes as c
import json
import os
import weakref
from functools import partial
from typing import Any

import numpy as np

from . import _library as lib
from ._decoder import ActionDecoder
from ._encoder import ObservationEncoder
from ._library import StrPath, library

NEEDS_MASK = (
    'the agent was trained with a mask, so call agent(observation, info["action_mask"]) or '
    "agent(observation, env.action_masks())"
)
NO_MASK = "the agent takes no mask beside its observation"


class Agent:
    """Call it with an observation to get the action that it chose in training, to the bit.

    It needs neither its game nor MPI, and can be copied and pickled. A copy starts reset.
    """

    def __init__(self, text: str) -> None:
        """From the text of a champion.json or of an exported JSON."""
        handle = c.c_void_p()
        lib.check(library.evo_agent_from_json(text.encode(), c.byref(handle)))
        self._adopt(handle)

    @classmethod
    def _of_handle(cls, handle: c.c_void_p) -> "Agent":
        agent = cls.__new__(cls)
        agent._adopt(handle)
        return agent

    def _adopt(self, handle: c.c_void_p) -> None:
        self._handle = handle
        weakref.finalize(self, library.evo_agent_close, self._handle)
        #: All of champion.json: the game, what inputs and outputs mean, and the network.
        self.description: dict[str, Any] = json.loads(self.to_json())
        inputs, actions = self.description["inputs"], self.description.get("actions", [])
        controls = [] if actions else self.description.get("controls", self.description["outputs"])
        names, options = [x["name"] for x in controls], [x.get("options", 0) for x in controls]
        self._decoder = ActionDecoder(actions, names, options)
        flags = self._decoder.mask.names() if self.description.get("masked") else []
        #: Whether it takes a mask beside each observation.
        self.takes_mask = 0 < len(flags) < len(inputs) and inputs[-len(flags) :] == flags
        self._encoder = ObservationEncoder(inputs[: -len(flags)] if self.takes_mask else inputs)
        seen, action = np.zeros(len(inputs), np.float32), np.zeros(self._decoder.size, np.float32)
        self._write, self._read = self._encoder.writer(seen), self._decoder.reader(action)
        self._flags = seen[self._encoder.size :]
        self._act = partial(library.evo_agent_act, handle, *map(lib.pointer_to, (seen, action)))

    def reset(self) -> None:
        """Starts an episode: a recurrent network forgets the one before."""
        lib.check(library.evo_agent_reset(self._handle))

    def __call__(self, observation: Any, mask: Any = None) -> Any:
        """The action, in the form of the game's action space.

        mask: info["action_mask"] or action_masks(), if the environment has one.
        """
        self._write(observation)
        if self.takes_mask != (mask is not None):
            raise lib.BadInput(NEEDS_MASK if self.takes_mask else NO_MASK)
        if self.takes_mask:
            self._decoder.mask.write(mask, self._flags)
        self._act()
        return self._read()

    def to_json(self) -> str:
        text = c.c_char_p()
        lib.check(library.evo_agent_to_json(self._handle, c.byref(text)))
        return lib.take_text(text)

    def export_onnx(self, path: StrPath) -> None:
        """Writes a model from observations to actions. It needs the onnx package."""
        from ._onnx import save

        save(self.description, self._encoder, self._decoder, path)

    def __reduce__(self) -> tuple[type["Agent"], tuple[str]]:
        return Agent, (self.to_json(),)


def load(path: StrPath) -> Agent:
    """The champion of a run's folder, or an exported JSON."""
    handle = c.c_void_p()
    lib.log_notices()
    lib.check(library.evo_agent_load(os.fsencode(path), c.byref(handle)))
    return Agent._of_handle(handle)
