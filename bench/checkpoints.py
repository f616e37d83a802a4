"""What a checkpoint in every generation costs. Under `taskset -c 0`, the writer shares a core.

Usage: python3 bench/checkpoints.py share FOLDER
       python3 bench/checkpoints.py grow|age FOLDER [METHOD]

share  compares runs with and without checkpoints, whose generations take 100 ms.
grow   trains for 10,000 short generations, and watches the memory.
age    then times checkpoints at generations 100 and 10,000 of that run.

FOLDER is made on the file system to measure. Linux only.
"""

import json
import resource
import shutil
import statistics
import subprocess
import sys
import time
from pathlib import Path

from common.programs import PROGRAM, Json, execute, overrides

PAIRS = 5
EARLY, LATE = 100, 10_000


def write_config(folder: Path, method: str, episodes: int) -> Path:
    config = {
        "game": {"name": "asteroids"},
        "method": {"name": method, "population": 256},
        "evaluation": {"episodes": episodes, "validation_episodes": 4, "test_episodes": 1},
        "checkpoint": {"keep_every": EARLY},
    }
    path = folder / "config.json"
    path.write_text(json.dumps(config))
    return path


def train(start: Path, out: Path, until: int, every: int) -> Json:
    """From a configuration or a checkpoint. Returns the summary's seconds, and the processor's."""
    shutil.rmtree(out, ignore_errors=True)
    command = "resume" if start.suffix == ".h5" else "run"
    settings = overrides({"stop.generations": until, "checkpoint.every": every})
    done = execute(PROGRAM, command, start, "--json", "--out", out, *settings)
    return {**done.answer["seconds"], "processor": done.seconds}


def share(folder: Path) -> None:
    generations, out, episodes = 15, folder / "share", 16
    for _ in range(2):  # more episodes train faster, which lengthens them
        config = write_config(folder, "neat", episodes)
        took = train(config, out, generations, 0)["total"] / generations
        episodes = round(episodes * 0.1 / took)
    config = write_config(folder, "neat", episodes)
    pairs = [[train(config, out, generations, e) for e in (0, 1)] for _ in range(PAIRS)]
    total, loop, writer = (
        statistics.median(1000 * on[part] / generations for _, on in pairs)
        for part in ("total", "checkpoint", "writer")
    )
    print(f"a generation {total:.0f} ms; checkpoint in the loop {loop:.2f}, writer {writer:.2f} ms")
    for part in ("total", "processor"):
        extra = sorted(on[part] / off[part] - 1 for off, on in pairs)
        print(f"{part} time over checkpoint.every 0:", ", ".join(f"{x:+.1%}" for x in extra))


def checkpoint(run: Path, generation: int) -> Path:
    return run / "checkpoints" / f"gen-{generation:06}.h5"


def grow(folder: Path, method: str) -> None:
    run = folder / method
    shutil.rmtree(run, ignore_errors=True)
    command = [str(PROGRAM), "run", str(write_config(folder, method, 1)), "--out", str(run)]
    command += ["--set", "stop.generations=0"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        for generation in (EARLY, 1000, 2000, 5000, LATE):
            while not checkpoint(run, generation).exists():
                if process.poll() is not None:
                    sys.exit("the run ended early")
                time.sleep(0.05)
            pages = int(Path(f"/proc/{process.pid}/statm").read_text().split()[1])
            megabytes = pages * resource.getpagesize() / 1e6
            kilobytes = checkpoint(run, generation).stat().st_size / 1e3
            print(
                f"generation {generation}: {megabytes:.1f} MB in memory, {kilobytes:.0f} kB saved"
            )
        process.terminate()


def age(folder: Path, method: str) -> None:
    generations, out = 100, folder / "age"
    for at in (EARLY, LATE):
        start = checkpoint(folder / method, at)
        pairs = [
            [train(start, out, at + generations, every) for every in (0, 1)] for _ in range(PAIRS)
        ]
        processor, writer = (
            statistics.median(1000 * (on[part] - off[part]) / generations for off, on in pairs)
            for part in ("processor", "writer")
        )
        print(f"generation {at}: {processor:.2f} ms of CPU a checkpoint, writer {writer:.2f} ms")


def main(part: str, folder: str, method: str = "neat") -> None:
    Path(folder).mkdir(parents=True, exist_ok=True)
    if part == "share":
        share(Path(folder))
    else:
        {"grow": grow, "age": age}[part](Path(folder), method)


if __name__ == "__main__":
    if len(sys.argv) not in (3, 4) or sys.argv[1] not in ("share", "grow", "age"):
        sys.exit(__doc__)
    main(*sys.argv[1:])
