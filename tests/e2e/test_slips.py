"""No slip, and no purge of the disk, costs a file that a checkpoint cannot give back."""

import shutil

import pytest
from harness import history, sets
from survival import checkpoints, outcome, small_run

RUN = ("run", "config.json", "--out=run", "--resume")


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


def generations_in(folder):
    return [int(path.stem[4:]) for path in checkpoints(folder)]


@pytest.mark.parametrize("finished", [True, False])
def test_a_run_without_its_checkpoints_is_left_as_it_is(evocade, tmp_path, finished):
    run = tmp_path / "run"
    evocade("run", evocade.config(small_run(10)), "--out=run")
    shutil.rmtree(run / "checkpoints")
    if not finished:
        (run / "result.json").unlink()
    before = contents(run)
    for command in RUN, ("resume", "run"):
        assert (
            "checkpoints are gone"
            in evocade(*command, "--set=stop.generations=12", status=2).stderr
        )
    assert contents(run) == before


@pytest.mark.parametrize("checkpoint", [{"keep_every": 4}, {"every": 0}])
def test_records_that_are_far_ahead_of_the_checkpoints_are_set_aside(evocade, tmp_path, checkpoint):
    run = tmp_path / "run"
    evocade("run", evocade.config(small_run(20, checkpoint=checkpoint)), "--out=run")
    for path in [run / "result.json", *(x for x in checkpoints(run) if x.stem != "gen-000004")]:
        path.unlink()
    before = contents(run)
    assert "set-aside" in evocade("resume", "run", "--set=stop.generations=5").stderr
    assert len(history(run)) == 5
    assert contents(run / "set-aside") == {
        name: before[name] for name in ("history.csv", "champion.json", "champions.jsonl")
    }


def test_a_users_own_files_are_not_overwritten(evocade, tmp_path):
    run, mine = tmp_path / "run", "epoch,loss\n1,0.5\n"
    config = evocade.config(small_run(2))
    (run / "checkpoints").mkdir(parents=True)
    (run / "history.csv").write_text(mine)
    shutil.copy(config, run)
    assert "would overwrite run/history.csv" in evocade(*RUN, status=2).stderr
    assert (run / "history.csv").read_text() == mine

    (run / "history.csv").unlink()
    evocade(*RUN)
    (run / "history.csv").write_text(mine)
    (run / "config.json").write_text("// again\n" + config.read_text())
    evocade(*RUN, "--set=stop.generations=3")
    assert (run / "set-aside/history.csv").read_text() == mine
    assert (run / "config.given.json").read_text() == config.read_text()
    assert (run / "config.given-2.json").read_text().startswith("// again")


@pytest.mark.parametrize(
    ("first", "kept"),
    [({"keep_every": 5}, [5, 10, 14, 15, 16]), ({"keep": 6}, [5, 6, 7, 8, 9, 10, 14, 15, 16])],
)
def test_what_a_forgotten_setting_kept_stays(evocade, tmp_path, first, kept):
    evocade.config(small_run(10))
    evocade(*RUN, *sets({"checkpoint": first}))
    for generations in 11, 12, 16:
        evocade(*RUN, f"--set=stop.generations={generations}")
    assert generations_in(tmp_path / "run") == kept


def test_a_run_starts_again_from_the_agent_that_it_was_given(evocade, tmp_path):
    config = evocade.config(small_run(6, checkpoint={"every": 0}))
    evocade("run", config)
    start = sets({"method.start_from": "runs/latest", "seed": 2})
    run = tmp_path / evocade.json("run", config, *start)["folder"]
    expected = outcome(run)
    for path in [run / "result.json", *checkpoints(run)]:  # as after a kill
        path.unlink()
    evocade("resume", run)
    assert outcome(run) == expected


def test_check_says_whether_a_run_can_go_on(evocade, tmp_path):
    check = ("check", evocade.config(small_run(2)), "--out=run")
    evocade(*check, "--set=seed=5")
    evocade(*RUN)
    before = contents(tmp_path / "run")
    evocade(*check, "--set=stop.generations=9")
    assert "cannot change seed" in evocade(*check, "--set=seed=5", status=2).stderr
    assert contents(tmp_path / "run") == before
