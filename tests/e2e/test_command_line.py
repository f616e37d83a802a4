"""What the commands print, and what they do with the files that they are given."""

import json
import re
import shutil

import pytest
from survival import small_run


@pytest.fixture
def run(evocade):
    evocade("run", evocade.config(small_run(3)), "--out", "run")
    return evocade.folder / "run"


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    "command",
    [
        ["export", "run", "--format=json", "--out"],
        ["watch", "run", "--svg"],
        ["report", "run", "--out"],
    ],
)
def test_no_output_replaces_a_runs_own_file(evocade, run, command):
    before = contents(run)
    (evocade.folder / "link").symlink_to(run / "history.csv")
    for path in [*before, "link"]:
        assert "a run's own files" in evocade(*command, path, status=2).stderr
    assert contents(run) == before
    for path in 2 * ["run/mine", "champion.json"]:
        evocade(*command, path)


def test_help_as_json_is_one_object(evocade):
    for command in [], ["run"]:
        assert evocade.json("help", *command) == {"help": evocade(*command, "--help").stdout}


def test_one_episode_has_no_interval(evocade, run):
    assert "interval" not in evocade("eval", run, "--episodes", 1).stdout
    assert "(95% interval, 2 episodes)" in evocade("eval", run, "--episodes", 2).stdout


@pytest.mark.parametrize("command", ["run", "check"])
def test_a_python_script_is_sent_to_pips_program(evocade, command):
    (evocade.folder / "train.py").write_text("import evocade\n")
    assert "that pip installs" in evocade(command, "train.py", status=2).stderr


def test_a_report_counts_a_run_once_and_names_a_folder_with_none(evocade, run):
    (evocade.folder / "empty").mkdir()
    (evocade.folder / "again").symlink_to(run)
    done = evocade("report", "empty", "run", "again", "--json")
    assert json.loads(done.stdout)["runs"] == 1
    assert done.stderr == "evocade: found no run in empty\n"


def test_variants_go_by_their_settings_and_not_by_the_order_of_keys(evocade, run):
    methods = [
        {"a": 1, "b": 2, "hidden": [1, 2]},
        {"hidden": [1, 2], "b": 2, "a": 1},
        {"a": 2, "b": 1, "hidden": [1, 2]},
        {"a": 1, "b": 2, "hidden": [2, 1]},
        {"a": "1", "b": 2, "hidden": [1, 2]},
        {"a": True, "b": 2, "hidden": [1, 2]},
        {"a": False, "b": 2, "hidden": [1, 2]},
    ]
    for seed, method in enumerate(methods):
        folder = shutil.copytree(run, evocade.folder / f"sweep/{seed}")
        (folder / "config.json").write_text(json.dumps({"seed": seed, "method": method}))
    page = (evocade.folder / evocade.json("report", "sweep")["file"]).read_text()
    data = json.loads(re.search('id="data">(.*?)</script>', page)[1])
    assert [each["variant"] for each in data["runs"]] == [0, 0, 1, 2, 3, 4, 5]
