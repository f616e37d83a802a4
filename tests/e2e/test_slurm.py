"""The job scripts on a real SLURM."""

import json
import os
import shlex
import shutil
import signal
import tempfile
from contextlib import ExitStack
from pathlib import Path

import pytest
from harness import PROGRAM, ROOT, history, path_with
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


def test_a_queued_job_keeps_the_configuration_it_was_submitted_with(slurm, evocade, tmp_path):
    config = evocade.config(small_run(3))
    job = slurm.submit(TRAIN, config, "run", env={"EVOCADE_SBATCH": "-n1 --hold"})
    config.unlink()
    slurm("scontrol", "release", job)
    slurm.wait_until_empty()
    assert len(history(tmp_path / "run")) == 3


def test_the_copy_of_a_script_is_told_where_its_original_is(slurm, tmp_path):
    script = tmp_path / "my script.py"
    script.write_text("as submitted\n")
    program = '[ "$1" = check ] || { echo "$(cat "$2") from $EVOCADE_SCRIPT_ORIGIN"; exit 2; }'
    site = {"PATH": path_with(tmp_path, evocade=program), "EVOCADE_PROGRAM": ""}
    site |= {"EVOCADE_SBATCH": "-n1 --hold --export=NONE"}
    job = slurm.submit(TRAIN, script.name, "run", env=site)
    script.write_text("edited\n")
    slurm("scontrol", "release", job)
    slurm.wait_until_empty()
    assert f"as submitted from {script}\n" in logs()


@pytest.mark.parametrize("place", ["sbatch line", "EVOCADE_SBATCH", "SBATCH_EXPORT"])
def test_a_job_runs_with_export_none(slurm, evocade, tmp_path, place):
    program = tmp_path / "stand-ins/evocade"
    report = 'echo "rank $SLURM_PROCID has $MODULE and $EVOCADE_HEARTBEAT"'
    path_with(tmp_path, evocade=f'{report}; exec {PROGRAM} "$@"')
    modules = [f"{name}={value}" for name, value in slurm.environment.items() if "_MCA_" in name]
    site = f"export MODULE=loaded {' '.join(modules)}\n{(ROOT / 'jobs/site.sh').read_text()}"
    arguments = [evocade.config(small_run(3)), "run"]
    if place == "sbatch line":  # no variable reaches the job, so the site file must have them all
        jobs = shutil.copytree(ROOT / "jobs", tmp_path / "jobs")
        (jobs / "site.sh").write_text(f"EVOCADE_PROGRAM={program}\n{site}")
        job = slurm.submit("sbatch", "-n2", "--export=NONE", jobs / TRAIN.name, *arguments)
    else:
        (tmp_path / "site.sh").write_text(site)
        variables = {"EVOCADE_SITE": "site.sh", "EVOCADE_PROGRAM": str(program)}
        variables |= {
            "EVOCADE_SBATCH": {"EVOCADE_SBATCH": "-n2 --export=NONE"},
            "SBATCH_EXPORT": {"EVOCADE_SBATCH": "-n2", "SBATCH_EXPORT": "NONE"},
        }[place]
        job = slurm.submit(TRAIN, *arguments, env=variables)
    slurm.wait_until_empty()
    for rank in (0, 1):
        assert f"rank {rank} has loaded and {tmp_path}/run/.job-{job}\n" in logs()
    assert json.loads((tmp_path / "run/result.json").read_text())["ranks"] == 2


def test_without_squeue_a_warned_job_is_requeued_and_a_cancelled_one_is_not(
    slurm, evocade, tmp_path
):
    site = {"PATH": path_with(tmp_path, squeue="exit 1"), "EVOCADE_SBATCH": "-n1"}
    job = slurm.submit(TRAIN, evocade.config(ENDLESS_RUN), "run", env=site)
    wait_for_progress(tmp_path / "run")
    slurm("scancel", "--batch", "--signal=USR1", job)
    slurm.restart_at_once(job, restarts=1)
    wait_for_progress(tmp_path / "run")
    slurm("scancel", job)
    wait_until(lambda: slurm.job(job)["JobState"] not in ("RUNNING", "COMPLETING"))
    assert slurm.job(job)["JobState"] == "CANCELLED"


def test_a_short_job_trains_although_its_warning_comes_at_once(slurm, evocade, tmp_path):
    site = tmp_path / "site.sh"
    site.write_text(f"source {ROOT}/jobs/site.sh\nkill -USR1 $$\n")
    command = ["sbatch", "-n1", "--time=2", TRAIN, evocade.config(small_run(3)), "run"]
    job = slurm.submit(*command, env={"EVOCADE_SITE": str(site)})
    wait_until(lambda: slurm.job(job)["JobState"] == "COMPLETED" or "requeued" in logs())
    assert len(history(tmp_path / "run")) == 3


def test_a_short_job_requeues_itself_without_a_warning(slurm, evocade, tmp_path):
    squeue = f'case "$*" in *%l) echo 0:04 ;; *) exec {shutil.which("squeue")} "$@" ;; esac'
    site = {"PATH": path_with(tmp_path, squeue=squeue), "EVOCADE_SBATCH": "-n1"}
    job = slurm.submit(TRAIN, evocade.config(ENDLESS_RUN), "run", env=site)
    wait_until(lambda: slurm.job(job)["Restarts"] == "1")
    assert "giving up" not in logs()


@pytest.mark.parametrize("mpi", ["none", "pmix"])
def test_the_shell_of_an_interactive_step_trains_alone(slurm, evocade, mpi):
    # Only task 0 has the terminal; the other task's shell gets no input.
    typed = f"test -t 0 && {PROGRAM} run {evocade.config(small_run(2))} --out run; exit"
    step = shlex.join(["srun", "-n2", f"--mpi={mpi}", "--pty", "bash", "-c", typed])
    slurm("script", "-qec", step, "/dev/null", status=None)
    assert json.loads(Path("run/result.json").read_text())["ranks"] == 1
