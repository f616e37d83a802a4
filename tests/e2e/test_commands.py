"""The commands as users and their scripts call them."""

import json
import os
import pty
import shutil
import statistics
import subprocess

import pytest
from harness import ENVIRONMENT, PROGRAM, history, launcher, sets

SMALL = {
    "game": {"name": "asteroids"},
    "method": {"name": "neat", "population": 20},
    "evaluation": {"episodes": 3, "validation_episodes": 10, "test_episodes": 50},
    "stop": {"generations": 6},
}


@pytest.fixture
def config(evocade):
    return evocade.config(SMALL)


@pytest.fixture
def finished(evocade, config):
    return evocade.json("run", config, "--out", "run")


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_a_run_leaves_its_folder_and_an_honest_summary(evocade, config):
    text = evocade("run", config).stdout
    folder = evocade.folder / "runs/latest"
    result = json.loads((folder / "result.json").read_text())
    assert (result["generations"], result["evaluations"], result["population"]) == (6, 120, 20)
    assert result["test_score"] == pytest.approx(statistics.mean(result["test_scores"]))
    assert len(result["test_scores"]) == 50 and result["species"] >= 1
    assert {"total", "breed", "evaluate", "checkpoint"} <= set(result["seconds"])
    assert [int(row["generation"]) for row in history(folder)] == [1, 2, 3, 4, 5, 6]
    assert int(history(folder)[-1]["steps"]) == result["steps"]
    assert sorted(os.listdir(folder / "checkpoints")) == [f"gen-00000{n}.h5" for n in (4, 5, 6)]
    assert json.loads((folder / "config.json").read_text()) == evocade.json("check", config)
    for policy in ("idle", "random"):
        baseline = evocade.json("eval", config, "--policy", policy)
        assert baseline["mean"] == result["baselines"][policy]["mean"]
        assert policy in text
    assert "test score" in text and "±" in text and "Next: " in text


def test_the_three_streams_of_episodes_differ_and_the_test_ignores_the_seed(evocade, config):
    counts = sets({f"evaluation.{key}": 10 for key in ("episodes", "test_episodes")})
    runs = [
        evocade.json(
            "run", config, "--out", seed, *counts, *sets({"seed": seed, "stop.generations": 1})
        )
        for seed in (0, 1)
    ]
    assert runs[0]["baselines"] == runs[1]["baselines"]
    training = float(history(evocade.folder / "0")[0]["best"])
    assert len({training, runs[0]["validation"], runs[0]["test_score"]}) == 3


def test_a_run_is_never_overwritten_and_a_finished_one_stays_as_it_is(evocade, config, finished):
    before = contents(evocade.folder / "run")
    assert "already holds a run" in evocade("run", config, "--out", "run", status=2).stderr
    assert evocade.json("resume", "run") == finished
    assert evocade.json("run", config, "--out", "run", "--resume") == finished
    assert contents(evocade.folder / "run") == before


@pytest.mark.parametrize("name", ["champion.json", "champions.jsonl", "front.csv", "result.json"])
def test_a_file_that_was_kept_from_another_run_is_not_overwritten(evocade, config, name):
    kept = evocade.folder / "kept"
    kept.mkdir()
    (kept / name).write_text("{}")
    assert f"kept/{name}" in evocade("run", config, "--out", "kept", status=2).stderr
    assert [path.name for path in kept.iterdir()] == [name]
    shutil.copy(config, kept / "config.json")
    evocade("resume", "kept", status=2)
    assert (kept / name).read_text() == "{}"


@pytest.mark.parametrize("key", ["seed", "game.rocks", "method.population", "evaluation.episodes"])
def test_a_resume_refuses_other_changes_by_name(evocade, config, finished, key):
    before = contents(evocade.folder / "run")
    change = sets({key: 8})
    assert key in evocade("resume", "run", *change, status=2).stderr
    assert key in evocade("run", config, "--out", "run", "--resume", *change, status=2).stderr
    assert contents(evocade.folder / "run") == before


def test_a_handwritten_config_in_the_runs_folder_is_not_lost(evocade, finished):
    text = "// my notes\n" + json.dumps(SMALL)
    (evocade.folder / "own").mkdir()
    (evocade.folder / "own/config.json").write_text(text)
    summary = evocade.json("run", "own/config.json", "--out", "own", "--resume")
    assert summary["state_hash"] == finished["state_hash"]
    for folder in ("own", "run"):
        evocade("resume", folder, "--set", "stop.generations=7")
    assert (evocade.folder / "own/config.given.json").read_text() == text
    assert not (evocade.folder / "run/config.given.json").exists()


def test_a_resume_records_permitted_changes(evocade, finished):
    evocade("resume", "run", *sets({"stop.generations": 8, "evaluation.test_episodes": 7}))
    result = json.loads((evocade.folder / "run/result.json").read_text())
    assert len(result["test_scores"]) == 7
    assert {"key": "stop.generations", "from": 6, "to": 8, "generation": 6} in result["changes"]


def test_an_older_or_lone_checkpoint_goes_on_in_a_new_folder(evocade, finished):
    before = contents(evocade.folder / "run")
    older = evocade.json("resume", "run/checkpoints/gen-000004.h5")
    assert older["folder"].startswith("runs/") and older["state_hash"] == finished["state_hash"]
    assert len(history(evocade.folder / older["folder"])) == 6
    shutil.copy(evocade.folder / "run/checkpoints/gen-000005.h5", evocade.folder / "lone")
    assert evocade.json("resume", "lone", "--out", "new")["test_score"] == finished["test_score"]
    assert contents(evocade.folder / "run") == before
    newest = evocade.json("resume", "run/checkpoints/gen-000006.h5", "--set", "stop.generations=7")
    assert newest["folder"].endswith("/run") and len(history(evocade.folder / "run")) == 7


@pytest.mark.parametrize(
    "key, value",
    [("evaluations", 50), ("steps", 50000), ("score", 400), ("stagnation", 3), ("seconds", 0.05)],
)
def test_a_run_ends_at_the_first_stop_that_is_met(evocade, key, value):
    config = evocade.config(SMALL | {"stop": {key: value}})
    assert evocade.json("run", config, "--out", "run")["stop_reason"] == key
    rows = history(evocade.folder / "run")
    if key == "stagnation":
        assert len({row["validation"] for row in rows[-4:]}) == 1
        assert rows[-5]["validation"] != rows[-4]["validation"]
    else:
        values = [float(row["validation" if key == "score" else key] or 0) for row in rows]
        assert values[-1] >= value > max(values[:-1], default=0)


@pytest.mark.parametrize("ranks", [0, 3])
def test_the_time_limit_cuts_a_long_generation_short(evocade, config, ranks):
    long = sets({"evaluation.episodes": 100000, "method.population": 5000})
    summary = evocade.json(
        "run", config, "--out", "run", "--time-limit", "0.3s", *long, status=75, ranks=ranks
    )
    assert (summary["stop_reason"], summary["generations"]) == ("time-limit", 0)
    assert evocade.json("inspect", "run")["status"] == "stopped"
    assert "resume run" in evocade("resume", "run", "--time-limit", "0.1", status=75).stdout


def test_eval_picks_episodes_and_earlier_champions(evocade, config, finished):
    assert evocade.json("eval", "run", ranks=3)["mean"] == finished["test_score"]
    other = evocade.json("eval", "run", "--seed", 7, "--episodes", 33)
    assert other["episodes"] == 33 and other["min"] <= other["mean"] <= other["max"]
    assert other["mean"] != evocade.json("eval", "run", "--episodes", 33)["mean"]
    early = evocade.json("run", config, "--out", "early", "--set", "stop.generations=1")
    assert early["test_score"] != finished["test_score"]
    assert evocade.json("eval", "run", "--generation", 1)["mean"] == early["test_score"]
    assert evocade.json("eval", "run", "--generation", 6)["mean"] == finished["test_score"]


def test_each_generation_finds_its_champion_and_a_torn_line_is_passed_over(evocade, finished):
    path = evocade.folder / "run/champions.jsonl"
    champions = [json.loads(line) for line in path.read_text().splitlines()]
    assert len(champions) > 2
    with path.open("a") as file:
        file.write('{"generation":7,"bred":6,"vali')
    for generation in range(1, 8):
        evocade("export", "run", "--generation", generation, "--out", "agent.json")
        expected = [champion for champion in champions if champion["bred"] <= generation][-1]
        exported = json.loads((evocade.folder / "agent.json").read_text())
        assert exported["network"] == expected["network"]


def test_inspect_tables_several_runs(evocade, finished):
    assert evocade.json("inspect", "run")["state_hash"] == finished["state_hash"]
    runs = evocade.json("inspect", "run", "nowhere")["runs"]
    assert [run["status"] for run in runs] == ["finished", "unreadable"]
    assert "1 of 2 finished" in evocade("inspect", "run", "nowhere").stdout


@pytest.mark.parametrize(
    "arguments, words",
    [
        (["--set", "method.populaton=5"], 'did you mean "population"'),
        (["--set", "method.population=2.5"], "method.population is 2.5, but must be a whole"),
        (["--set", "method.population=1e12"], "method.population"),
        (["--set", "game.name=asteroid"], 'did you mean "asteroids"'),
        (["--set", "stop"], "KEY=VALUE"),
        (["--set", "stop.generations.x=1"], "no settings inside"),
        (["--time-limit", "soon"], "--time-limit is soon"),
        (["--isa", "sse"], "this processor has"),
        (["--reusme"], 'did you mean "resume"'),
        (["extra"], "usage"),
    ],
)
def test_bad_input_exits_2_before_any_work(evocade, config, arguments, words):
    done = evocade("run", config, "--json", *arguments, status=2)
    assert words in done.stderr and words in json.loads(done.stdout)["error"]
    assert not (evocade.folder / "runs").exists()


def test_bad_files_are_named_once_under_a_launcher(evocade):
    (evocade.folder / "bad.json").write_text('{\n"game": {"name": "xor"}\n"method": {}}')
    assert evocade("run", "bad.json", status=2, ranks=3).stderr.count("bad.json: line 3") == 1
    assert "limit of 16 MiB" in evocade("check", "/dev/zero", status=2).stderr


def test_help_and_version_work_everywhere(evocade):
    listing = evocade("--help").stdout.split("Commands:\n")[1].split("\n\n")[0]
    for command in (line.split()[0] for line in listing.splitlines()):
        assert f"Usage: evocade {command}" in evocade(command, "--help").stdout
        assert evocade(command, "--version").stdout.startswith("evocade ")


@pytest.mark.parametrize("ranks", [0, 2])
def test_progress_is_a_bar_on_a_terminal_and_lines_in_a_log(evocade, config, ranks):
    arguments = ["run", str(config), "--set", 'stop={"seconds": 0.7}']
    reader, terminal = pty.openpty()
    command = [*launcher(ranks), PROGRAM, *arguments]
    subprocess.run(
        command,
        cwd=evocade.folder,
        env=ENVIRONMENT,
        stdin=subprocess.DEVNULL,
        stderr=terminal,
        check=True,
    )
    shown = os.read(reader, 65536).decode()
    assert all(part in shown for part in ("\r", "species", "steps/s", "left"))
    assert "\033" not in evocade(*arguments, ranks=ranks).stderr
