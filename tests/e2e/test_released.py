"""What a release stored opens whole, and goes on. Each release's files are in tests/released."""

import ctypes
import json

import h5py
import numpy as np
import pytest
from harness import ROOT
from package import import_evocade

RELEASED = ROOT / "tests/released"


@pytest.mark.parametrize("file", sorted(RELEASED.glob("*/*.h5")), ids=lambda file: file.stem)
def test_a_released_checkpoint_is_scored_and_resumed(evocade, file):
    recorded = json.loads((file.parent / "summaries.json").read_text())[file.stem]
    assert evocade.json("inspect", file)["state_hash"] == recorded["state_hash"]
    assert evocade.json("eval", file)["mean"] == recorded["test_score"]
    assert evocade.json("eval", file.with_suffix(".json"))["mean"] == recorded["test_score"]
    longer = f"stop.generations={recorded['generations'] + 1}"
    assert (
        evocade.json("resume", file, "--set", longer)["steps"]
        == recorded["steps_one_generation_on"]
    )


def test_a_setting_that_is_newer_than_a_run_is_no_change(evocade):
    resumed = evocade("resume", RELEASED / "0.1.0/es.h5", "--set", "stop.generations=9")
    changes = [line for line in resumed.stderr.splitlines() if "changed" in line]
    assert len(changes) == 1 and "stop.generations" in changes[0]


class Evolver:
    """Through the C API, since Python's has no networks. Its name is as METHOD-points."""

    def __init__(self, name):
        self.lib = lib = import_evocade()._library
        method, kind = name.split("-")
        objectives = 2 if method == "nsga2" else 0
        layout = lib.Layout(inputs=3, actions=2, objectives=objectives)
        goal = lib.Goal(1, 4 if kind == "points" else 0, layout=layout)
        self.values, self.handle = max(objectives, 1), ctypes.c_void_p()
        section = json.dumps({"name": method, "population": 8}).encode()
        lib.check(
            lib.library.evo_evolver_open(section, ctypes.byref(goal), ctypes.byref(self.handle))
        )

    def call(self, function, argument):
        self.lib.check(getattr(self.lib.library, f"evo_evolver_{function}")(self.handle, argument))

    def evolve(self, generations):
        for _ in range(generations):
            count = ctypes.c_size_t()
            self.call("ask", ctypes.byref(count))
            self.call("tell", (np.arange(count.value * self.values) * 7 % 11.0).tobytes())

    def state(self, path):
        self.call("save", bytes(path))
        with h5py.File(path) as saved:
            names = []
            saved["method"].visit(names.append)
            found = {name: saved["method"][name] for name in names}
            return {
                name: x[()].tobytes() for name, x in found.items() if isinstance(x, h5py.Dataset)
            }


@pytest.mark.parametrize(
    "file", sorted(RELEASED.glob("*/evolvers/*.h5")), ids=lambda file: file.stem
)
def test_a_released_evolver_goes_on_as_if_never_saved(file, tmp_path):
    loaded, straight = Evolver(file.stem), Evolver(file.stem)
    loaded.call("load", bytes(file))
    loaded.evolve(1)
    straight.evolve(3)
    assert loaded.state(tmp_path / "loaded.h5") == straight.state(tmp_path / "straight.h5") != {}
