"""The job scripts on a real SLURM."""

import os
import signal
import tempfile
from contextlib import ExitStack
from pathlib import Path

import pytest
from harness import ROOT, history
from processes import ENDLESS_RUN, needs_root, rank_process, wait_for_progress
from slurm import CPUS, Slurm
from survival import outcome, small_run, uninterrupted, wait_until

pytestmark = needs_root

TRAIN, SWEEP = ROOT / "jobs/train.sbatch", ROOT / "jobs/sweep.sbatch"


@pytest.fixture(scope="module")
def cluster():
    with ExitStack() as stack:
        # A socket's path must be short, and munge wants it open to all.
        home = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="slurm")))
        home.chmod(0o755)
        yield Slurm(home, stack)


@pytest.fixture
def slurm(cluster, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    yield cluster
    cluster.cancel_all()
    print(logs(), cluster.log())


def logs():
    return "".join(path.read_text() for path in sorted(Path().glob("slurm-*.out")))


def signal_rank(slurm, job, rank, number):
    rows = [row.split() for row in slurm("scontrol", "listpids", job).stdout.splitlines()[1:]]
    pids = [int(row[0]) for row in rows]
    os.kill(rank_process(pids, rank), number)


def test_a_run_outlasts_all_that_a_cluster_does_to_it(slurm, evocade, tmp_path):
    # It must not end before the trouble does, so its last generation is settled afterwards.
    config = evocade.config(ENDLESS_RUN)
    out = tmp_path / "my run"
    site = tmp_path / "site.sh"
    site.write_text(f"source {ROOT}/jobs/site.sh\nEVOCADE_STALL_SECONDS=10\n")
    job = slurm.submit("sbatch", "-n3", TRAIN, config, out, env={"EVOCADE_SITE": str(site)})
    wait_for_progress(out)

    slurm("scancel", "--batch", "--signal=USR1", job)  # as two minutes before the time limit
    with site.open("a") as file:
        file.write("EVOCADE_LAUNCHER='mpirun --oversubscribe --bind-to none'\n")
    slurm.restart_at_once(job, restarts=1)
    wait_for_progress(out)

    signal_rank(slurm, job, 0, signal.SIGSTOP)
    wait_until(lambda: "before the run finished" in logs())
    assert "rank 0 has shown no life" in logs()
    wait_for_progress(out)

    slurm("sbatch", "--partition=urgent", f"-n{CPUS}", "--output=/dev/null", "--wrap=true")
    with site.open("a") as file:
        file.write("EVOCADE_LAUNCHER='srun --mpi=pmix'\n")
    slurm.restart_at_once(job, restarts=2)
    wait_for_progress(out)

    signal_rank(slurm, job, 2, signal.SIGKILL)
    wait_until(lambda: logs().count("before the run finished") == 2)
    wait_for_progress(out)

    slurm("scancel", "--batch", "--signal=USR1", job)
    slurm.wait_until_pending(job)
    last = len(history(out)) + 3
    evocade.config(small_run(last))
    slurm.restart_at_once(job, restarts=3)
    slurm.wait_until_empty()

    assert slurm.job(job)["JobState"] == "COMPLETED"
    assert outcome(out) == uninterrupted(evocade, config)


@pytest.mark.parametrize(
    "option, stop",
    [("--no-requeue", ["--batch", "--signal=USR1"]), ("--requeue", [])],
    ids=["requeueing is forbidden", "cancelled"],
)
def test_a_job_that_is_not_requeued_says_how_to_go_on(slurm, evocade, tmp_path, option, stop):
    config = evocade.config(ENDLESS_RUN)
    job = slurm.submit(TRAIN, config, "run", env={"EVOCADE_SBATCH": f"-n2 {option}"})
    wait_for_progress(tmp_path / "run")
    slurm("scancel", *stop, job)
    slurm.wait_until_empty()
    assert f"go on with: {TRAIN} {config} run" in logs()
    assert "Stopped after" in logs()


def test_a_job_gives_up_after_several_launches_without_progress(slurm, evocade):
    site = {"EVOCADE_LAUNCHER": "false", "EVOCADE_TRIES": "3"}
    job = slurm.submit("sbatch", "-n2", TRAIN, evocade.config(small_run(5)), "run", env=site)
    slurm.wait_until_empty()
    assert logs().count("before the run finished") == 3
    assert "giving up after 3 launches" in logs()
    assert slurm.job(job)["ExitCode"] == "1:0"


def test_bad_settings_are_not_queued_and_not_tried_again(slurm, evocade):
    arguments = [TRAIN, evocade.config(small_run(5)), "run", "--set", "method.populaton=9"]
    assert "populaton" in slurm(*arguments, status=2).stderr
    job = slurm.submit("sbatch", "-n2", *arguments)
    slurm.wait_until_empty()
    assert logs().count("populaton") == 1
    assert slurm.job(job)["ExitCode"] == "2:0"


def test_a_sweep_submitted_again_finishes_only_the_unfinished(slurm, evocade, tmp_path):
    config = evocade.config(small_run(5))
    variants = tmp_path / "variants.txt"
    variants.write_bytes(
        b"\xef\xbb\xbf# two variants\r\ndefault\r\n\r\n"
        b"--set method.population=20 --set 'game.rules=\"classic\"'  # the second\r\n"
    )
    sweep = [SWEEP, config, "sweep", variants]
    site = {"EVOCADE_SBATCH": "-n2"}
    slurm(*sweep, 1, env=site)
    slurm.wait_until_empty()
    first = {path: path.stat().st_mtime_ns for path in tmp_path.glob("sweep/*/result.json")}
    assert len(first) == 2

    assert "2 of 4 runs are unfinished" in slurm(*sweep, 2, env=site).stderr
    slurm.wait_until_empty()
    assert len(list(tmp_path.glob("slurm-*.out"))) == 4
    assert first == {path: path.stat().st_mtime_ns for path in first}
    assert slurm(*sweep, 2, env=site).stdout == ""

    folders = sorted(tmp_path.glob("sweep/*"))
    assert evocade("inspect", *folders).stdout.count("finished") >= 4
    sets = ["--set=method.population=20", "--set=game.rules=classic", "--set=seed=2"]
    alone = evocade.json("run", config, *sets)
    assert evocade.json("inspect", folders[-1])["state_hash"] == alone["state_hash"]
