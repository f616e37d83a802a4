"""A user's method, with ask and tell, in a run."""

import json
import random
import sys

import numpy as np
import pytest
from environments import Echo
from harness import ROOT, Evocade, history
from package import VARIABLES, import_evocade
from survival import newest_generation, outcome, running, wait_until

evocade = import_evocade()
pytestmark = pytest.mark.usefixtures("in_own_folder")


class Climber:
    """It draws from both global generators, also by functions that it holds."""

    def __init__(self, dimensions=10):
        random.seed(1)
        np.random.seed(1)
        self.best, self.told = np.zeros(dimensions), 0
        self.draws = np.random.normal, random.randint

    def ask(self):
        size = self.draws[1](5, 10) + random.randint(5, 10), len(self.best)
        self.asked = self.best + self.draws[0](size=size) + np.random.normal(size=size) / 10
        return self.asked

    def tell(self, scores):
        self.best, self.told = self.asked[scores.argmax()], self.told + 1


def config(generations, **sections):
    return {
        "game": {"name": "cartpole"},
        "method": {"hidden": []},
        "evaluation": {"validation_episodes": 20, "test_episodes": 20},
        "stop": {"generations": generations},
    } | sections


def test_it_learns_and_its_run_is_like_any_other(tmp_path):
    mine, program = Climber(), Evocade(tmp_path)
    summary = evocade.run(config(20), method=mine, out="run")
    assert mine.told == len(history("run")) == 20 and summary["test_score"] > 450
    assert program.json("eval", "run")["mean"] == summary["test_score"]
    assert program.json("inspect", "run")["state_hash"] == summary["state_hash"]
    program("report", "run", "--out", "report.html")
    assert "Climber" in (tmp_path / "report.html").read_text()
    words = program("resume", "run", "--set=stop.generations=21", status=2).stderr
    assert "Climber is a program's own" in words


def test_it_goes_on_as_if_it_had_never_stopped_whatever_the_game_draws(tmp_path):
    def drawing():
        return Echo(fault=lambda result: (np.random.random(), random.random(), result)[2])

    evocade.run(config(6, game={}), Echo, method=Climber(8), out="straight")
    with pytest.raises(evocade.Stopped):
        stop = {"progress": lambda at: at.generations == 3}
        evocade.run(config(6, game={}), drawing, method=Climber(8), out="run", **stop)
    mine = Climber(8)
    np.random.seed(5)
    evocade.resume("run", drawing, method=mine)
    ours, straight = outcome(tmp_path / "run"), outcome(tmp_path / "straight")
    assert mine.told == 6
    assert (ours["state_hash"], ours["history"]) == (straight["state_hash"], straight["history"])


class Faulty(Climber):
    fault = None

    def ask(self):
        return type(self).fault(super().ask()) if self.told == 2 else super().ask()


@pytest.mark.parametrize(
    "fault, kind, words",
    [
        (lambda rows: rows[:, 1:], evocade.BadInput, r"ask: the weights have the shape \(\d+, 9\)"),
        (lambda rows: rows + np.inf, evocade.BadInput, r"ask: weights\[0\]\[0\] is inf"),
        (lambda rows: [], evocade.BadInput, "no weights"),
        (lambda rows: None, evocade.BadInput, "must be numbers"),
        (lambda rows: 1 / 0, ZeroDivisionError, "division"),
    ],
)
def test_its_fault_is_named_and_loses_no_generation(monkeypatch, fault, kind, words):
    seldom = config(4, checkpoint={"every": 100})
    monkeypatch.setattr(Faulty, "fault", fault)
    with pytest.raises(kind, match=words):
        evocade.run(seldom, method=Faulty(), out="run")
    assert len(history("run")) == 2
    monkeypatch.setattr(Faulty, "fault", lambda rows: rows)
    mended = evocade.resume("run", method=Faulty())
    assert mended["state_hash"] == evocade.run(seldom, method=Faulty())["state_hash"]


def test_what_cannot_work_is_refused_before_it_trains(tmp_path):
    unpicklable = Climber()
    unpicklable.rule = lambda: None
    for method, sections, words in [
        (unpicklable, {}, "cannot be pickled"),
        (Climber, {}, "an object with ask"),
        ("neat", {}, "an object with ask"),
        (Climber(), {"method": {"name": "ga"}}, "the program supplies its own"),
    ]:
        with pytest.raises(evocade.BadInput, match=words):
            evocade.run(config(2, **sections), method=method, out="run")
    assert not (tmp_path / "run").exists()
    evocade.run(config(2), method=Climber(), out="run")
    with pytest.raises(evocade.BadInput, match="Climber, not Faulty"):
        evocade.resume("run", method=Faulty(), settings={"stop.generations": 3})


def test_the_pycma_example_is_killed_and_ends_as_if_it_had_not_been(tmp_path):
    python = Evocade(tmp_path, sys.executable)
    script = ROOT / "examples/python/pycma.py"

    def words(out):
        return (
            "-c",
            "import evocade_program as p; p.main()",
            "run",
            script,
            "--out",
            out,
            "--set=stop.generations=150",
        )

    python(*words("straight"), env=VARIABLES)
    for generation in (20, 60):
        with running(python, *words("run"), env=VARIABLES):
            wait_until(lambda at=generation: newest_generation(tmp_path / "run") >= at)
    assert newest_generation(tmp_path / "run") < 150
    python(*words("run"), env=VARIABLES, ranks=3)
    assert outcome(tmp_path / "run") == outcome(tmp_path / "straight")
    result = json.loads((tmp_path / "run/result.json").read_text())
    assert result["test_score"] > 1.5 * result["baselines"]["random"]["mean"]
