"""Watching a live run, finding its ranks, and hosts of our own to run them on."""

import subprocess
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest
from harness import ENVIRONMENT
from survival import newest_generation, outcome, small_run, uninterrupted, wait_until

ENDLESS_RUN = small_run(10**6)

needs_root = pytest.mark.needs_root


@contextmanager
def started(command, folder, env=None, **options):
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    environment = ENVIRONMENT | (env or {})
    with subprocess.Popen(
        list(map(str, command)), cwd=folder, env=environment, text=True, **pipes, **options
    ) as process:
        try:
            yield process
        finally:
            process.terminate()


def assert_goes_on_unharmed(evocade, out):
    last = newest_generation(out) + 2
    evocade("resume", out, f"--set=stop.generations={last}")
    assert outcome(out) == uninterrupted(evocade, evocade.config(small_run(last)))


def wait_for_progress(folder):
    before = newest_generation(folder)
    wait_until(lambda: newest_generation(folder) > before + 1)


def descendants(pid):
    with suppress(OSError):
        for children in Path(f"/proc/{pid}/task").glob("*/children"):
            for child in map(int, children.read_text().split()):
                yield child
                yield from descendants(child)


def rank_process(pids, rank):
    """The one among `pids` that is this rank."""
    for pid in pids:
        with suppress(OSError):
            if b"PMIX_RANK=%d" % rank in Path(f"/proc/{pid}/environ").read_bytes().split(b"\0"):
                return pid
    raise AssertionError(f"there is no rank {rank}")


class Namespace:
    """A host with a network of its own. `enter` goes before a command that is to run there."""

    def __enter__(self):
        # Name lookups ignore 127.0.0.1 when they ask whether the host has any address.
        script = "ip link set lo up && ip address add 127.0.0.2/8 dev lo && echo up && exec cat"
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        self.holder = subprocess.Popen(["unshare", "--net", "sh", "-c", script], **pipes)
        assert self.holder.stdout.readline() == b"up\n"
        self.enter = ["nsenter", f"--net=/proc/{self.holder.pid}/ns/net"]
        return self

    def __exit__(self, *_):
        self.holder.communicate()

    def ip(self, command):
        subprocess.run([*self.enter, "ip", *command.split()], check=True)
