"""Damaged checkpoints, disks that fail, retention, and two runs in one folder."""

import itertools
import json
import os
import shutil
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import h5py
import pytest
from harness import ENVIRONMENT, PROGRAM, history, sets
from survival import (
    checkpoints,
    newest_generation,
    outcome,
    running,
    small_run,
    uninterrupted,
    wait_until,
)

RUN = ("run", "config.json", "--out", "run", "--resume")


@pytest.fixture(scope="session")
def shim(tmp_path_factory):
    library = tmp_path_factory.mktemp("shim") / "faulty_disk.so"
    source = Path(__file__).with_name("faulty_disk.c")
    subprocess.run(["cc", "-shared", "-fPIC", "-o", library, source, "-ldl"], check=True)
    return library


@pytest.fixture
def faulty(shim, tmp_path):
    """The environment for the options of faulty_disk.c."""
    asan = os.environ.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0"
    common = {"LD_PRELOAD": str(shim), "ASAN_OPTIONS": asan, "FAULTY_FOLDER": f"{tmp_path}/run"}
    return lambda **options: common | {f"FAULTY_{k.upper()}": str(v) for k, v in options.items()}


def flip_a_weight(path):
    with h5py.File(path) as file:
        offset = file["method/genomes/links/weight"].id.get_offset()
    content = bytearray(path.read_bytes())
    content[offset] ^= 1
    path.write_bytes(content)


def test_a_checkpoint_reads_naturally_in_h5py(evocade, tmp_path):
    evocade.config(small_run(3))
    summary = evocade.json(*RUN)
    with h5py.File(tmp_path / "run/checkpoints/gen-000003.h5") as file:
        assert file.attrs["format_version"] == 1
        assert file.attrs["state_hash"].decode() == summary["state_hash"]
        assert file["generations"][:].tolist() == [3]
        assert json.loads(file["notes/config"][()])["method"]["population"] == 20
        weights = file["method/genomes/links/weight"]
        assert weights.dtype == "f4"
        assert weights.shape == (file["method/genomes/link_count"][:].sum(),)


def test_a_damaged_newest_checkpoint_is_reported_kept_and_passed_over(evocade, tmp_path):
    expected = uninterrupted(evocade, evocade.config(small_run(9)))
    evocade(*RUN, *sets({"stop.generations": 4}))
    newest = checkpoints(tmp_path / "run")[-1]
    flip_a_weight(newest)
    damaged = newest.read_bytes()

    assert "gen-000004.h5 is damaged" in evocade("inspect", newest, status=2).stderr
    assert evocade.json("inspect", "run")["generations"] == 3
    assert "gen-000004.h5 is damaged" in evocade(*RUN).stderr
    assert outcome(tmp_path / "run") == expected
    assert newest.with_suffix(".h5.damaged").read_bytes() == damaged


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_a_run_whose_checkpoints_are_all_damaged_is_left_alone(evocade, tmp_path):
    evocade.config(small_run(5))
    evocade(*RUN, *sets({"stop.generations": 4}))
    for path in checkpoints(tmp_path / "run"):
        flip_a_weight(path)
    before = snapshot(tmp_path / "run")
    assert "no whole checkpoint" in evocade(*RUN, status=2).stderr
    assert snapshot(tmp_path / "run") == before


def test_a_newer_format_is_not_taken_for_damage(evocade, tmp_path):
    evocade.config(small_run(5))
    evocade(*RUN, *sets({"stop.generations": 4}))
    with h5py.File(checkpoints(tmp_path / "run")[-1], "r+") as file:
        file.attrs["format_version"] = 2
    before = snapshot(tmp_path / "run")
    message = evocade(*RUN, status=2).stderr
    assert "format_version 2" in message and "damaged" not in message
    assert snapshot(tmp_path / "run") == before


def test_retention_keeps_the_last_few_and_every_nth(evocade, tmp_path):
    evocade.config(small_run(19, checkpoint={"every": 2, "keep": 2, "keep_every": 6}))
    evocade(*RUN, *sets({"stop.generations": 9}))
    evocade(*RUN)
    assert [int(path.stem[4:]) for path in checkpoints(tmp_path / "run")] == [6, 12, 18, 19]


@pytest.mark.parametrize("how", ["once", "full", "kill"])
@pytest.mark.parametrize("start", ["new", "extended"])
def test_every_write_may_fail(evocade, faulty, tmp_path, how, start):
    run, log = tmp_path / "run", tmp_path / "calls"
    expected = uninterrupted(evocade, evocade.config(small_run(3, checkpoint={"keep": 1})))
    evocade("run", "config.json", "--out", "earlier", *sets({"stop.generations": 1}))
    arguments = ("run", "config.json", "--out", run, "--resume")

    for n in itertools.count(1):
        shutil.rmtree(run, ignore_errors=True)
        log.write_text("")
        if start == "extended":
            shutil.copytree(tmp_path / "earlier", run)
        with running(evocade, *arguments, env=faulty(at=n, how=how, log=log)) as process:
            message = process.communicate(timeout=120)[1]
        calls = log.read_text().splitlines()
        if len(calls) < n:
            break
        place = f"call {n}, {calls[n - 1]}: {message}"
        if how == "kill":
            assert process.returncode == -signal.SIGKILL, place
        elif calls[n - 1] != f"unlink {run}/.lock":  # its run is over, and it blocks no other
            assert process.returncode == 1, place
            assert "No space left on device" in message and str(run) in message, place
            assert not list(run.rglob("*.tmp")), place
        assert newest_generation(run) >= (1 if start == "extended" else 0), place
        assert "damaged" not in evocade(*arguments, env=faulty()).stderr, place
        assert outcome(run) == expected, place
    assert process.returncode == 0 and n > 40
    print(f"{n - 1} calls")


def test_the_order_of_writes_survives_a_power_cut(evocade, faulty, tmp_path):
    """Nothing is unsynced when a file is renamed into place, or when a checkpoint is removed."""
    evocade.config(small_run(6, checkpoint={"keep": 1}))
    evocade(*RUN, env=faulty(log=tmp_path / "calls"))
    unsynced, removed = set(), 0
    for line in (tmp_path / "calls").read_text().splitlines():
        call, path = line.split(" ", 1)
        if call == "rename" or (call == "unlink" and path.endswith(".h5")):
            assert not unsynced, line
            removed += call == "unlink"
        if call in ("write", "truncate"):
            unsynced.add(path)
        elif call == "rename":
            unsynced.add(os.path.dirname(path))
        elif call == "fsync":
            unsynced.discard(path)
    assert removed == 5 and not unsynced


def shell(script, *wrapper, cwd):
    return subprocess.run(
        [*wrapper, "sh", "-c", script, PROGRAM],
        cwd=cwd,
        env=ENVIRONMENT,
        capture_output=True,
        text=True,
        check=False,
    )


@pytest.mark.needs_root
def test_a_really_full_disk_leaves_the_earlier_checkpoints_whole(evocade, tmp_path):
    expected = uninterrupted(evocade, evocade.config(small_run(20, checkpoint={"keep": 20})))
    (tmp_path / "disk").mkdir()
    mount, private = "mount -t tmpfs -o size=200k small disk", ("unshare", "--mount")
    if not shutil.which("unshare") or shell(mount, *private, cwd=tmp_path).returncode:
        pytest.skip("mounting a small disk needs root")
    script = (
        f'{mount}; "$0" run config.json --out disk/run; ended=$?; cp -r disk/run .; exit $ended'
    )
    full = shell(script, *private, cwd=tmp_path)
    assert full.returncode == 1 and "No space left on device" in full.stderr
    assert 2 <= newest_generation(tmp_path / "run") < 20
    for path in checkpoints(tmp_path / "run"):
        evocade("inspect", path)
    evocade("resume", "run")
    assert outcome(tmp_path / "run") == expected


@pytest.mark.parametrize("part", ["run", "run/checkpoints"])
def test_an_unwritable_folder_is_named(evocade, tmp_path, part):
    expected = uninterrupted(evocade, evocade.config(small_run(4)))
    evocade(*RUN, *sets({"stop.generations": 2}))
    (tmp_path / part).chmod(0o555)
    as_anyone = ("setpriv", "--bounding-set=-dac_override") if os.geteuid() == 0 else ()
    refused = shell(f'"$0" {" ".join(RUN)}', *as_anyone, cwd=tmp_path)
    (tmp_path / part).chmod(0o755)
    assert refused.returncode == 1
    assert f"cannot write {tmp_path / part}" in refused.stderr
    assert "Permission denied" in refused.stderr
    evocade(*RUN)
    assert outcome(tmp_path / "run") == expected


def test_a_live_run_can_be_inspected_while_it_prunes(evocade, faulty, tmp_path):
    evocade.config(small_run(0, checkpoint={"keep": 1}))
    with running(evocade, *RUN, env=faulty()):
        wait_until(lambda: checkpoints(tmp_path / "run"))
        seen = [evocade("inspect", "run", "--json") for _ in range(30)]
    assert not any(look.stderr for look in seen)
    generations = [json.loads(look.stdout)["generations"] for look in seen]
    assert generations == sorted(generations) and 0 < generations[0] < generations[-1]
    assert evocade.json("inspect", "run")["status"] == "stopped"


def test_a_live_run_blocks_a_second_and_a_killed_one_does_not(evocade, faulty, tmp_path):
    """Each setting waits some seconds for signs of life, so they are tried side by side."""
    evocade.config(small_run(0, checkpoint={"every": 0}))
    settings = {
        "one-node": ({}, {}),
        "two-nodes": ({"host": "node1"}, {"host": "node2"}),
        "no-flock": ({"no_flock": 1}, {"no_flock": 1}),
    }

    def contend(folder):
        first, second = (faulty(**options) for options in settings[folder])
        arguments = ("run", "config.json", "--out", folder, "--resume")
        with running(evocade, *arguments, env=first) as live:
            wait_until((tmp_path / folder / "champion.json").exists)
            assert evocade.json("inspect", folder, env=second)["status"] == "running"
            message = evocade(*arguments, status=2, env=second).stderr
            assert f"in use by a live run (process {live.pid} on " in message
            assert live.poll() is None
        resumed = evocade(*arguments, *sets({"stop.generations": 2}), env=second)
        assert ("left locked" in resumed.stderr) == (folder != "one-node")
        assert len(history(tmp_path / folder)) == 2

    with ThreadPoolExecutor() as pool:
        list(pool.map(contend, settings))
