"""Every game with every method, through the program."""

from collections.abc import Iterator

from common import programs
from common.programs import Json, Refused, configure, on_each_set
from common.tables import millions, table
from common.timing import Sample, effort, race

PACKAGES: list[str] = []
METHODS = ["neat", "ga", "cmaes", "es", "nsga2", "dqn", "distill", "planner"]
GAMES: dict[str, Json] = {
    "asteroids": {"name": "asteroids"},
    "asteroids, shooting": {"name": "asteroids", "shooting": True},
    "cartpole": {"name": "cartpole"},
    "dino": {"name": "dino"},
    "double-pole, blind": {"name": "double-pole", "velocities": False},
    "galaga": {"name": "galaga"},
    "snake": {"name": "snake"},
    "xor": {"name": "xor"},
}
PLANNED_STEPS = 300  # of an episode: whole ones would take the planner seconds


def planning(config: Json, *options: object) -> Sample:
    done = programs.evocade("eval", config, "--episodes", 16, *options)
    return done.sample(done.answer["steps"])


def pairing(game: Json, name: str) -> dict[str, Sample]:
    """A first run finds how many generations fill the time. Every set then plays those."""
    method, rounds = {"name": name}, min(effort.rounds, 2)
    if name in ("distill", "planner") and game["name"] not in ("double-pole", "xor"):
        game = game | {"max_steps": PLANNED_STEPS}
    if name == "planner":
        return race(on_each_set(planning, configure(game, method, {})), rounds)
    settings = {"evaluation.test_episodes": 1, "checkpoint.every": 0}
    first = programs.evocade(
        "run", configure(game, method, settings | {"stop.seconds": effort.seconds})
    )
    config = configure(game, method, settings | {"stop.generations": first.answer["generations"]})
    return race(on_each_set(programs.whole_run, config), rounds)


def rows(game: Json) -> Iterator[list[str]]:
    columns = []
    for method in METHODS:
        try:
            columns.append(pairing(game, method))
        except Refused:
            columns.append({})
    for isa in programs.set_names():
        yield [isa, *(millions(best[isa].rate) if best else "-" for best in columns)]


def measure() -> Iterator[str]:
    lines = ([title, *row] for title, game in GAMES.items() for row in rows(game))
    return table(["game", "set", *METHODS], lines)
