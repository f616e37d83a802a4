"""Includes point one way, as docs/architecture.md says."""

import os
import re
from pathlib import Path

import pytest
from harness import ROOT

# What each layer may include, beside itself.
BELOW = {
    "include": [],
    "src/common": ["include"],
    "src/worker": ["include", "src/common"],
    "src/master": ["include", "src/common", "src/worker"],
    "src/api": ["include", "src/common", "src/worker", "src/master"],
    "src/cli": ["include", "src/common", "src/worker", "src/master"],
}
MPI_USERS = ("src/worker/transport/cluster.c", "src/worker/transport/transport.c")
HDF5_USERS = "src/master/store/"
# A game or a method is one file or folder. Headers that lie beside them, and shared/, are no one's.
PART = re.compile(r"src/(?:worker/games|master/methods)/(?!shared/)\w+(?:/|\.c$)")
PARTS_FOLDERS = ("src/worker/games/", "src/master/methods/")


def resolve(file, name):
    """The path from the root of one of our headers, and of any other its name."""
    for folder in (Path(file).parent, "src", "include"):
        if (ROOT / folder / name).exists():
            return os.path.normpath(f"{folder}/{name}")
    return name


def layer_of(path):
    return next((layer for layer in BELOW if path.startswith(layer + "/")), None)


def objection(file, name):
    header = resolve(file, name)
    if header == "mpi.h" and file not in MPI_USERS:
        return "MPI is for the transport"
    if re.match(r"hdf5|H5", header) and not file.startswith(HDF5_USERS):
        return "HDF5 is for the store"
    if header == HDF5_USERS + "format.h" and not re.match(rf"{HDF5_USERS}\w+\.c$", file):
        return "it would carry HDF5 out of the store"
    if layer_of(header) not in (None, layer_of(file), *BELOW[layer_of(file)]):
        return "it points the wrong way"
    if (part := PART.match(header)) and not file.startswith(part[0]):
        return "it is a game's or a method's own"
    if file.startswith(PARTS_FOLDERS) and re.search(r"/(store/|transport/|evaluator/)", header):
        return "games and methods know neither ranks nor files"
    return None


def test_the_sources_keep_to_it():
    files = [path for top in ("src", "include") for path in (ROOT / top).rglob("*.[ch]")]
    includes = [
        (str(path.relative_to(ROOT)), name)
        for path in files
        for name in re.findall(r'^\s*#\s*include\s*["<]([^">]+)', path.read_text(), re.M)
    ]
    assert len(includes) > len(files) > 0
    assert not [(*include, why) for include in includes if (why := objection(*include))]


@pytest.mark.parametrize(
    "file, name",
    [
        ("src/common/file.c", "worker/interface/game.h"),
        ("src/worker/transport/serve.c", "../../master/config/config.h"),
        ("src/master/config/config.c", "cli/format.h"),
        ("src/api/env.c", "cli/format.h"),
        ("include/evocade/env.h", "common/error.h"),
        ("src/cli/main.c", "mpi.h"),
        ("src/master/run/loop.c", "hdf5.h"),
        ("src/master/run/loop.c", "master/store/format.h"),
        ("src/worker/games/dino.c", "snake/snake.h"),
        ("src/master/methods/distill.c", "master/methods/dqn/replay.h"),
        ("src/master/methods/ga.c", "master/store/folder.h"),
        ("src/worker/games/dino.c", "worker/transport/cluster.h"),
    ],
)
def test_a_breach_is_noticed(file, name):
    assert objection(file, name)
