"""jobs/sweep.sbatch on a real SLURM."""

import json
import os
from pathlib import Path

from processes import needs_root
from slurm import MAX_ARRAY_SIZE
from survival import small_run
from test_slurm import SWEEP, TRAIN, cluster, logs, slurm  # noqa: F401

pytestmark = needs_root
# ruff: noqa: F811

ONE_RANK = {"EVOCADE_SBATCH": "-n1"}


def write_variants(*lines):
    Path("variants.txt").write_text("\n".join(lines))
    return "variants.txt"


def finished():
    """The generations of each finished run."""
    results = Path("sweep").glob("*/result.json")
    return {path.parent.name: json.loads(path.read_text())["generations"] for path in results}


def test_a_sweep_submitted_again_finishes_only_the_unfinished(slurm, evocade, tmp_path):
    config = evocade.config(small_run(5))
    variants = tmp_path / "variants.txt"
    variants.write_bytes(
        b"\xef\xbb\xbf# two variants\r\ndefault\r\n\r\n"
        b"--set method.population=20\xc2\xa0--set 'game.rules=\"classic\"'  # the second\r\n"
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


def test_a_queued_sweep_runs_what_was_submitted(slurm, evocade):
    sweep = [SWEEP, evocade.config(small_run(3)), "sweep", write_variants("default"), 2]
    job = slurm.submit(*sweep, env={"EVOCADE_SBATCH": "-n1 --hold --export=NONE"})
    evocade.config(small_run(4))
    write_variants("--set method.population=30")
    slurm("scontrol", "release", job)
    slurm.wait_until_empty()
    assert finished() == {"default-seed1": 3, "default-seed2": 3}
    assert evocade.json("report", "sweep")["runs"] == 2


def test_raising_stop_and_submitting_again_extends_the_runs(slurm, evocade):
    config = evocade.config(small_run(3))
    sweep = [SWEEP, config, "sweep", write_variants("default"), 2]
    slurm(*sweep, env=ONE_RANK)
    slurm.wait_until_empty()
    Path("sweep/default-seed1/.finished").unlink()  # as if it was trained by hand
    assert "0 of 2 runs are unfinished" in slurm(*sweep, env=ONE_RANK).stderr

    evocade.config(small_run(5))
    slurm(*sweep, env=ONE_RANK)
    slurm.wait_until_empty()
    assert finished() == {"default-seed1": 5, "default-seed2": 5}
    os.utime(config)
    assert "0 of 2 runs are unfinished" in slurm(*sweep, env=ONE_RANK).stderr


def test_an_array_given_to_sbatch_runs_all_its_tasks_from_one_copy(slurm, evocade):
    sweep = [SWEEP, evocade.config(small_run(3)), "sweep", write_variants("default"), 4]
    job = slurm.submit("sbatch", "-n1", "--hold", "--array=0-2", *sweep)
    slurm("scontrol", "release", f"{job}_0", f"{job}_1")
    slurm.wait_for_answer("2", "squeue", "--noheader", "--format=%K")
    evocade.config(small_run(4))
    Path("variants.txt").unlink()
    slurm("scontrol", "release", f"{job}_2")
    slurm.wait_until_empty()
    assert finished() == {f"default-seed{seed}": 3 for seed in (1, 2, 3)}
    assert len(list(Path("sweep/.submissions").iterdir())) == 1


def test_a_sweep_of_more_runs_than_an_array_holds_is_submitted(slurm, evocade):
    seeds = MAX_ARRAY_SIZE + 2
    sweep = [SWEEP, evocade.config(small_run(2)), "sweep", write_variants("default"), seeds]
    slurm(*sweep, env=ONE_RANK)
    slurm.wait_until_empty()
    assert finished() == {f"default-seed{seed + 1}": 2 for seed in range(seeds)}
    assert logs().count("Training") == seeds


def test_a_run_that_fails_does_not_keep_the_next_from_its_turn(slurm, evocade):
    variants = write_variants("--set method.populaton=9", "--set method.population=30", "default")
    fails_on_30 = Path("launcher")
    fails_on_30.write_text('case "$*" in *=30*) exit 1 ;; *) exec "$@" ;; esac')
    sweep = [SWEEP, evocade.config(small_run(2)), "sweep", variants, 1]
    job = slurm.submit("sbatch", "-n1", *sweep, env={"EVOCADE_LAUNCHER": f"sh {fails_on_30}"})
    slurm.wait_until_empty()
    assert finished() == {"default-seed1": 2}
    assert "populaton" in logs() and "giving up" in logs()
    assert slurm.job(job)["ExitCode"] == "1:0"


def test_settings_that_an_existing_run_refuses_are_not_submitted(slurm, evocade):
    config = evocade.config(small_run(2))
    evocade("run", config, "--out=sweep/default-seed2", "--set=seed=2")
    evocade.config(small_run(2, method={"name": "neat", "population": 30}))
    sweep = [SWEEP, config, "sweep", write_variants("default"), 1]
    train = [TRAIN, config, "sweep/default-seed2", "--set=seed=2"]
    for command in sweep, train:
        assert "method.population" in slurm(*command, status=2).stderr
    assert not list(Path().rglob(".submissions"))
