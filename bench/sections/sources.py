"""Games in plain C, as plugins and as sources."""

import os
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from common import programs
from common.programs import BARE, ROOT, Json, configure
from common.tables import duration, table
from common.timing import Sample, effort, race

PACKAGES: list[str] = []
COMPILERS = ["gcc", "clang"]
GAMES = [
    *(ROOT / "examples" / name / f"{name}.c" for name in ("cartpole", "lander", "flappy", "car")),
    *(ROOT / "bench/games" / f"{name}.c" for name in ("pong", "dodger", "coins")),
]


def config_of(game: Json) -> Json:
    method = {"name": "cmaes", "population": 48}
    return configure(game, method, BARE | {"stop.seconds": effort.seconds})


def train(game: Json, compiler: str, isa: str) -> Sample:
    via = ["env", f"CC={compiler}"]
    summary = programs.evocade("run", config_of(game), "--isa", isa, via=via).answer
    return Sample(summary["total_steps"], summary["seconds"]["total"])


def is_vectorised(game: Json, compiler: str, isa: str) -> bool:
    via = ["env", f"CC={compiler}"]
    checked = programs.evocade("check", config_of(game), "--no-trial", "--isa", isa, via=via)
    return bool(checked.answer["compiled"]["vectorised"])


def row(path: Path, plugin: Path, isa: str) -> list[str]:
    source = {"source": str(path)}
    trials = {name: partial(train, source, name, isa) for name in COMPILERS}
    trials["plugin"] = partial(train, {"plugin": str(plugin)}, "cc", isa)
    if path.stem == "cartpole":
        trials["built in"] = partial(train, {"name": "cartpole"}, "cc", isa)
    forms = {name: "{}" if is_vectorised(source, name, isa) else "({})" for name in COMPILERS}
    best = race(trials)
    gains = {name: f"{sample.rate / best['plugin'].rate:.1f}" for name, sample in best.items()}
    return [
        path.stem,
        programs.VECTOR_SETS[isa],
        duration(best["plugin"].each),
        *(forms[name].format(gains[name]) for name in COMPILERS),
        gains.get("built in", ""),
    ]


def measure() -> Iterator[str]:
    rows = []
    with programs.scratch() as folder:
        os.environ["XDG_CACHE_HOME"] = str(folder)
        for path in GAMES:
            plugin, options = folder / f"{path.stem}.so", ["-O2", "-ffp-contract=off", "-shared"]
            programs.execute(
                "cc", *options, "-fPIC", f"-I{ROOT}/include", path, "-o", plugin, "-lm"
            )
            rows += [row(path, plugin, isa) for isa in programs.vector_sets()]
    return table(["game", "vectors", "plugin", "GCC", "Clang", "built in"], rows)
