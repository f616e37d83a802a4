"""SIGKILL at random moments. tests/soak/kills.sh runs this with many more kills."""

import os
import random
import signal
import subprocess
import time
from collections import Counter
from pathlib import Path

from survival import newest_generation, outcome, running, small_run, uninterrupted, wait_until

KILLS = int(os.environ.get("EVOCADE_KILLS", "6"))
SEED = int(os.environ.get("EVOCADE_KILL_SEED", "1"))
GENERATIONS = 40
VICTIMS = ["rank 0", "worker", "launcher"]


def ranks_of(launcher):
    """Each rank's process id, of those that have started and not ended."""
    ranks = {}
    for path in Path("/proc").glob("[0-9]*"):
        try:
            if int((path / "stat").read_text().rpartition(")")[2].split()[1]) != launcher.pid:
                continue
            for variable in (path / "environ").read_bytes().split(b"\0"):
                if variable.startswith(b"OMPI_COMM_WORLD_RANK="):
                    ranks[int(variable.partition(b"=")[2])] = int(path.name)
        except OSError:
            pass  # it ended meanwhile
    return ranks


def launch(evocade, run, ranks):
    # A killed launcher leaves its files behind.
    scratch = {"TMPDIR": str(run.parent), "OMPI_MCA_btl_vader_backing_directory": str(run.parent)}
    return running(
        evocade, "run", "config.json", "--out", run, "--resume", ranks=ranks, env=scratch
    )


def wait_for_end(launcher):
    wait_until(lambda: launcher.poll() is not None or not ranks_of(launcher))
    try:
        launcher.wait(timeout=10)
    except subprocess.TimeoutExpired:
        # Open MPI 4.1's mpirun can deadlock in PMIx on its way out, if a rank died in MPI_Init.
        launcher.kill()
        launcher.wait()


def kill_once(evocade, run, victim, chance):
    """Starts or resumes the run, and kills the victim. False if the run finished first."""
    count = chance.choice([2, 3])
    rank = 0 if victim == "rank 0" else chance.randrange(1, count)
    # Two in ten fall in the start-up and the rewind; the rest anywhere up to the final test.
    goal = 0 if chance.random() < 0.2 else chance.randint(newest_generation(run), GENERATIONS)
    delay = chance.uniform(0, 0.01 if goal else 0.3)
    with launch(evocade, run, count) as launcher:
        ranks = {}

        def started():
            ranks.update(ranks_of(launcher))
            return len(ranks) == count or launcher.poll() is not None

        wait_until(started)
        wait_until(lambda: newest_generation(run) >= goal or launcher.poll() is not None)
        time.sleep(delay)
        struck = launcher.poll() is None and not (run / "result.json").exists()
        if struck:
            try:
                os.kill(launcher.pid if victim == "launcher" else ranks[rank], signal.SIGKILL)
            except ProcessLookupError:
                struck = False
        # The next start follows at once, while orphaned ranks may still be writing.
        wait_for_end(launcher)
        assert struck or launcher.returncode == 0, launcher.stderr.read()
        assert launcher.returncode in (0, -signal.SIGKILL, 128 + signal.SIGKILL), (
            launcher.stderr.read()
        )
    return struck and launcher.returncode != 0


def test_killed_runs_resume_to_the_same_answer(evocade, tmp_path):
    expected = uninterrupted(evocade, evocade.config(small_run(GENERATIONS)))
    chance, kills, runs = random.Random(SEED), Counter(), 0
    while kills.total() < KILLS:
        runs += 1
        run = tmp_path / f"run{runs}"
        for _ in range(min(chance.randint(1, 3), KILLS - kills.total())):
            victim = VICTIMS[kills.total() % len(VICTIMS)]
            if not kill_once(evocade, run, victim, chance):
                break
            kills[victim] += 1
        assert "damaged" not in evocade("run", "config.json", "--out", run, "--resume").stderr
        assert outcome(run) == expected, run
    print(f"{runs} runs came to one answer after these kills: {dict(kills)}")


def test_the_ranks_of_a_killed_launcher_do_not_block_its_resume(evocade, tmp_path):
    evocade.config(small_run(10**4))
    with launch(evocade, tmp_path / "run", 2):
        wait_until(lambda: newest_generation(tmp_path / "run"))
    assert evocade.json("resume", "run", "--set", "stop.generations=1")["generations"] < 10**4
