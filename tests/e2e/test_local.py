"""jobs/local.sh, under each MPI."""

import json
import os
import shlex
import shutil
import signal
import subprocess
from pathlib import Path

import pytest
from harness import BUILD, ENVIRONMENT, PROGRAM, ROOT, path_with
from processes import ENDLESS_RUN, assert_goes_on_unharmed, started
from survival import newest_generation, small_run, wait_until

LOCAL = ROOT / "jobs/local.sh"
# The script must set for itself whatever MPI needs.
AS_A_USER = ["env", *(f"--unset={name}" for name in ENVIRONMENT if name.startswith("OMPI_"))]


def physical_cores():
    rows = subprocess.check_output(["lscpu", "--parse=CPU,SOCKET,CORE"], text=True).splitlines()
    cpus = [row.split(",", 1) for row in rows if not row.startswith("#")]
    return len({core for cpu, core in cpus if int(cpu) in os.sched_getaffinity(0)})


def finish(command, folder, env=None, status=0):
    """Returns standard output and standard error."""
    with started([*AS_A_USER, *command], folder, env) as job:
        output, error = job.communicate(timeout=120)
    assert job.returncode == status, error
    return output, error


def stop_and_resume(evocade, env):
    """Returns the summaries of both launches. The second has a wrong mpirun first on its PATH."""
    folder = evocade.folder
    command = [*AS_A_USER, LOCAL, evocade.config(ENDLESS_RUN), "--json"]
    out = folder / "runs/latest"
    with started(command, folder, env, start_new_session=True) as job:
        # It may have to build.
        wait_until(lambda: newest_generation(out) or job.poll() is not None, seconds=600)
        os.killpg(job.pid, signal.SIGINT)
        stopped, error = job.communicate(timeout=60)
    assert job.returncode == 75, error
    assert json.loads(stopped)["stop_reason"] == "signal"
    assert "Primary job" not in error  # Open MPI 4.1's complaint about status 75

    again = shlex.split(error.split("with: ")[-1])
    again.append(f"--set=stop.generations={newest_generation(out) + 2}")
    resumed, _ = finish(again, folder, env | {"PATH": path_with(folder, mpirun="exit 1")})
    assert (out / "report.html").exists()
    assert_goes_on_unharmed(evocade, out)
    return json.loads(stopped), json.loads(resumed)


def test_ctrl_c_stops_cleanly_and_says_how_to_go_on(evocade):
    ranks = physical_cores() + 1
    env = {"EVOCADE_BUILD": str(BUILD), "EVOCADE_RANKS": str(ranks)}
    assert [summary["ranks"] for summary in stop_and_resume(evocade, env)] == [ranks, ranks]


@pytest.mark.skipif("EVOCADE_MPIS" not in os.environ, reason="needs the MPIs of tests/run.sh")
@pytest.mark.parametrize("mpi", ["openmpi4", "openmpi5", "mpich"])
def test_each_mpi_builds_trains_on_all_cores_stops_and_resumes(evocade, tmp_path, mpi):
    prefix, build = Path(os.environ["EVOCADE_MPIS"], mpi), tmp_path / "build"
    env = {"PATH": f"{prefix}/bin:{os.environ['PATH']}", "EVOCADE_BUILD": str(build)}
    env |= {"CC": "gcc", "CMAKE_C_COMPILER_LAUNCHER": "ccache", "CMAKE_GENERATOR": "Ninja"}
    for summary in stop_and_resume(evocade, env):
        assert summary["ranks"] == physical_cores()
    assert f"{prefix}/lib/libmpi" in subprocess.check_output(["ldd", build / "evocade"], text=True)


def installed_script(folder, program):
    """A local.sh whose program is this shell script."""
    jobs = shutil.copytree(ROOT / "jobs", folder / "jobs")
    shutil.copy(BUILD / "mpirun.txt", jobs)
    (jobs / "evocade").write_text(f"#!/bin/sh\n{program}\n")
    (jobs / "evocade").chmod(0o755)
    return jobs / "local.sh"


def test_it_keeps_to_the_affinity_mask_and_to_the_users_path(tmp_path):
    script = installed_script(tmp_path, 'echo "$PATH"')
    output, _ = finish(["taskset", "-c", max(os.sched_getaffinity(0)), script], tmp_path)
    assert output.splitlines() == [os.environ["PATH"]]


def test_a_finished_run_gets_its_report_although_the_launch_failed(evocade, tmp_path):
    script = installed_script(tmp_path, f'{PROGRAM} "$@" && [ "$1" = report ]')
    command = [script, evocade.config(small_run(2)), "--out=run"]
    finish(command, tmp_path, {"EVOCADE_RANKS": "1"}, status=1)
    (tmp_path / "run/report.html").unlink()
    finish(command, tmp_path, {"EVOCADE_RANKS": "1"}, status=2)  # refused, as the folder has a run
    assert not (tmp_path / "run/report.html").exists()


def test_it_works_with_standard_error_closed(evocade, tmp_path):
    command = ["sh", "-c", '"$@" 2>&-', "sh", LOCAL, evocade.config(small_run(2)), "--out=run"]
    finish(command, tmp_path, {"EVOCADE_BUILD": str(BUILD)})
    assert (tmp_path / "run/report.html").exists()


def test_open_mpi_is_installed_only_for_a_user_without_an_mpi(tmp_path):
    command = ["bash", "-c", f'source {ROOT}/jobs/packages.sh && echo "${{BUILD_PACKAGES[@]}}"']
    assert "libopenmpi-dev" in finish(command, tmp_path)[0]
    packages, _ = finish(command, tmp_path, {"PATH": path_with(tmp_path, mpicc="")})
    assert "libhdf5-dev" in packages and "mpi" not in packages
