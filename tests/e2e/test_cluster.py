"""Launches that go wrong, ranks that stop, and two hosts."""

import os
import random
import re
import shlex
import signal
from pathlib import Path

import pytest
from harness import BUILD, PROGRAM, launcher
from processes import (
    ENDLESS_RUN,
    Namespace,
    assert_goes_on_unharmed,
    descendants,
    needs_root,
    rank_process,
    started,
    wait_for_progress,
)
from survival import small_run, wait_until

ROUNDS = int(os.environ.get("EVOCADE_SOAK_ROUNDS", "2"))


@pytest.mark.parametrize(
    "launch",
    [{"SLURM_STEP_NUM_TASKS": "4"}, {"PMI_SIZE": "4", "PMI_RANK": "0"}],
    ids=["a plain srun", "the mpirun of another MPI"],
)
def test_separate_rank_0s_are_refused(evocade, tmp_path, launch):
    env = launch | {"OMPI_MCA_ess_singleton_isolated": "1"}
    error = evocade("run", evocade.config(small_run(5)), "--out=run", status=2, env=env).stderr
    assert "started 4 processes" in error and "srun --mpi=pmix" in error
    assert not (tmp_path / "run").exists()


def test_ranks_of_different_builds_are_refused(evocade, tmp_path):
    digits = re.search("0x([0-9a-f]{16})", (BUILD / "generated/build_id.h").read_text())[1]
    build_id = bytes.fromhex(digits)[::-1]
    other = tmp_path / "other"
    other.write_bytes(PROGRAM.read_bytes().replace(build_id, build_id[::-1]))
    other.chmod(0o755)
    run = ["run", evocade.config(small_run(5)), "--out=run"]
    # The mpirun of Debian 13 crashes if it is given two programs.
    by_rank = f'[ "$PMIX_RANK" = 2 ] && exec ./{other.name} "$@"; exec "$0" "$@"'
    with started([*launcher(3), "sh", "-c", by_rank, PROGRAM, *run], tmp_path) as job:
        error = job.communicate(timeout=60)[1]
    assert job.returncode == 2
    assert error.count("rank 2 runs a different build") == 1
    assert not (tmp_path / "run").exists()


def test_a_stopped_worker_does_not_hang_the_run(evocade, tmp_path):
    out = tmp_path / "run"
    command = [*launcher(3), PROGRAM, "run", evocade.config(ENDLESS_RUN), "--out", out]
    with started(command, tmp_path) as job:
        wait_for_progress(out)
        worker = rank_process(descendants(job.pid), 1)
        for _ in range(ROUNDS):  # it wakes with the results of rounds that are long over
            os.kill(worker, signal.SIGSTOP)
            wait_for_progress(out)
            os.kill(worker, signal.SIGCONT)
            wait_for_progress(out)
        os.kill(worker, signal.SIGSTOP)
        wait_for_progress(out)
        os.kill(rank_process(descendants(job.pid), 0), signal.SIGUSR1)
        error = job.communicate(timeout=60)[1]
    assert job.returncode == 75, error
    assert "rank 1 does not answer" in error and "different results" not in error
    assert_goes_on_unharmed(evocade, out)


def test_a_stopped_rank_0_is_killed_and_resumed(evocade, tmp_path):
    out = tmp_path / "run"
    command = [*launcher(2), PROGRAM, "run", evocade.config(ENDLESS_RUN), "--out", out, "--resume"]
    for _ in range(ROUNDS):
        with started(command, tmp_path) as job:
            wait_for_progress(out)
            os.kill(rank_process(descendants(job.pid), 0), signal.SIGSTOP)
    assert_goes_on_unharmed(evocade, out)


@pytest.fixture
def two_hosts(tmp_path):
    """An mpirun for one rank here and two there, and a count of the bytes sent there."""
    with Namespace() as here, Namespace() as there:
        here.ip(f"link add wire type veth peer name wire netns {there.holder.pid}")
        for number, host in enumerate([here, there], 1):
            host.ip(f"address add 192.0.2.{number}/24 dev wire")
            host.ip("link set wire up")
        shell = tmp_path / "remote-shell"
        shell.write_text(
            f"#!/bin/sh\nshift\nexec {shlex.join(there.enter)} "
            'unshare --uts sh -c "hostname there; $*"\n'
        )
        shell.chmod(0o755)
        # Open MPI 4.1's rsh is called ssh in version 5.
        settings = {"plm": "^isolated", "plm_rsh_agent": shell, "plm_ssh_agent": shell}
        settings |= {"btl": "self,tcp", "btl_tcp_if_include": "wire", "oob_tcp_if_include": "wire"}
        options = [word for item in settings.items() for word in ("--mca", *item)]
        options += ["--leave-session-attached", "--host", "192.0.2.1:1,192.0.2.2:2"]

        def bytes_sent():
            counters = Path(f"/proc/{there.holder.pid}/net/dev").read_text()
            return int(counters.split("wire:")[1].split()[0])

        yield [*here.enter, *launcher(3), *options], bytes_sent


@needs_root
def test_ranks_on_two_hosts_are_killed_and_resumed_over_tcp(evocade, tmp_path, two_hosts):
    mpirun, bytes_sent = two_hosts
    out = tmp_path / "run"
    command = [*mpirun, PROGRAM, "run", evocade.config(ENDLESS_RUN), "--out", out, "--resume"]
    chance = random.Random(1)
    for _ in range(ROUNDS):
        with started(command, tmp_path) as job:
            wait_for_progress(out)
            before = bytes_sent()
            wait_until(lambda before=before: bytes_sent() > before + 50_000)
            os.kill(rank_process(descendants(job.pid), chance.randrange(3)), signal.SIGKILL)
            job.communicate(timeout=60)
        assert job.returncode != 0
    assert_goes_on_unharmed(evocade, out)
