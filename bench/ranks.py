"""What more ranks gain on this machine, which should be otherwise idle. Times are the clock's.

Usage: python3 bench/ranks.py speedup [RANKS [CONFIG [OPTION...]]]
       python3 bench/ranks.py busy [STEPS]

speedup  compares one rank with several, on a file of configs/ and options of `evocade run`.
busy     is the share of 16 ranks' time that goes into episodes that sleep 0.2 to 2 s over STEPS
         steps. It takes about a minute, and needs the target bench_sleeper.
"""

import os
import statistics
import sys

from common.programs import Json, built, configure, evocade, scratch

LOCAL_MPI = {
    "OMPI_MCA_plm": "isolated",
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_btl": "self,vader",
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
}
CANDIDATES, EPISODES = 2, 10  # of a generation's validation


def train(ranks: str, config: Json | str, *options: str) -> Json:
    launcher = ["mpirun", "--oversubscribe", "--bind-to", "none", "-np", ranks]
    return evocade("run", config, *options, via=launcher).answer


def speedup(ranks: str = "2", config: str = "asteroids-neat.json", *options: str) -> None:
    one, several = (train(n, config, *options)["seconds"]["total"] for n in ("1", ranks))
    print(f"1 rank {one:.3f} s, {ranks} ranks {several:.3f} s: {one / several:.2f} x")


def busy(steps: str = "10") -> None:
    """Only the episodes that the generations needed count, at the mean sleep: no spare copies."""
    settings = {
        "evaluation.validation_candidates": CANDIDATES,
        "evaluation.validation_episodes": EPISODES,
        "evaluation.test_episodes": 1,
        "stop.generations": 4,
    }
    with scratch() as folder:
        game = {"command": [built("sleeper"), "sleep=2", f"steps={steps}"], "folder": str(folder)}
        run = train("16", configure(game, {"name": "neat"}, settings))
        sleeps = (folder / "sleeps.log").read_text().split()[1::2]
    episodes = run["evaluations"] + (run["generations"] - 1) * CANDIDATES * EPISODES
    slept = episodes * statistics.mean(map(float, sleeps))
    print(f"{slept / (run['ranks'] * run['seconds']['total']):.1%} busy")


if __name__ == "__main__":
    os.environ.update(LOCAL_MPI)
    match sys.argv[1:]:
        case ["speedup", *words]:
            speedup(*words)
        case ["busy", *words] if len(words) < 2:
            busy(*words)
        case _:
            sys.exit(__doc__)
