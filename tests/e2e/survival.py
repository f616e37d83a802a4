"""What the tests of kills and disk faults share: a small run, and proof that it is unharmed."""

import json
import time
from contextlib import contextmanager

from harness import history


def small_run(generations, **sections):
    return {
        "game": {"name": "asteroids"},
        "method": {"name": "neat", "population": 20},
        "evaluation": {"episodes": 2, "validation_episodes": 4, "test_episodes": 8},
        "stop": {"generations": generations},
    } | sections


def outcome(folder):
    """All that a finished run's folder holds, but for times."""
    result = json.loads((folder / "result.json").read_text())
    rows = [row | {"seconds": None} for row in history(folder)]
    assert [int(row["generation"]) for row in rows] == list(range(1, result["generations"] + 1))
    return {
        "state_hash": result["state_hash"],
        "test_scores": result["test_scores"],
        "history": rows,
        "champion": (folder / "champion.json").read_text(),
        "champions": (folder / "champions.jsonl").read_text(),
        "temporaries": list(folder.rglob("*.tmp")),
    }


def uninterrupted(evocade, config):
    evocade("run", config, "--out", "uninterrupted")
    return outcome(evocade.folder / "uninterrupted")


def checkpoints(folder):
    return sorted((folder / "checkpoints").glob("gen-*.h5"))


def newest_generation(folder):
    return max((int(path.stem[4:]) for path in checkpoints(folder)), default=0)


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.005)


@contextmanager
def running(evocade, *arguments, **options):
    with evocade.start(*arguments, **options) as process:
        try:
            yield process
        finally:
            process.kill()
