"""Steps a second of a whole run on one core, for every game and method, on each vector path.

python3 bench/matrix.py build/evocade
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

SECONDS = 0.5
GAMES: dict[str, dict[str, object]] = {
    "asteroids": {"name": "asteroids"},
    "asteroids, shooting": {"name": "asteroids", "shooting": True},
    "cartpole": {"name": "cartpole"},
    "dino": {"name": "dino"},
    "double-pole": {"name": "double-pole", "velocities": False},
    "galaga": {"name": "galaga"},
    "snake": {"name": "snake"},
}
METHODS = ["neat", "ga", "cmaes", "es", "nsga2", "dqn", "distill", "planner"]


def pace(program: str, isa: str, game: dict[str, object], method: str) -> str:
    """In millions, with every setting at its default; "-" for a pairing that is refused."""
    with tempfile.TemporaryDirectory() as folder:
        config = {
            "game": game,
            "method": {"name": method},
            "evaluation": {"test_episodes": 1},
            "stop": {"seconds": SECONDS},
            "checkpoint": {"every": 0},
        }
        Path(folder, "config").write_text(json.dumps(config))
        command = ["run", "--out", f"{folder}/run"]
        if method == "planner":
            command = ["eval", "--set", "game.max_steps=200"]
        command += [f"{folder}/config", "--json", "--isa", isa]
        done = subprocess.run([program, *command], capture_output=True, text=True)
    if done.returncode == 2:
        return "-"
    done.check_returncode()
    summary = json.loads(done.stdout)
    seconds = summary["seconds"] if method == "planner" else summary["seconds"]["total"]
    return f"{summary['steps'] / seconds / 1e6:.3g}"


def main(program: str) -> None:
    for isa in ("avx512", "avx2", "neon"):
        if subprocess.run([program, "list", "--isa", isa], capture_output=True).returncode:
            continue
        print(f"\n| {isa} | {' | '.join(METHODS)} |\n|{' --- |' * (1 + len(METHODS))}")
        for name, game in GAMES.items():
            cells = [pace(program, isa, game, method) for method in METHODS]
            print(f"| {name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1])
