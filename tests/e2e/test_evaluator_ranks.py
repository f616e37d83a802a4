"""The evaluator on real ranks, with a game that misbehaves on request (tests/cluster)."""

import json

import pytest
from harness import BUILD, Evocade


@pytest.fixture
def probe(tmp_path):
    program = Evocade(tmp_path, BUILD / "tests/cluster/evaluator_probe")

    def run(ranks, game, status=0, **plan):
        result = program(json.dumps({"game": game} | plan), ranks=ranks, status=status)
        if status == 0 or result.stdout:
            result.report = json.loads(result.stdout)
            assert result.report["wrong_jobs"] == 0
        return result

    return run


@pytest.mark.parametrize(
    "ranks, plan",
    [
        (0, {"jobs": 50, "episodes": 70}),
        (3, {"jobs": 3000, "episodes": 1}),
        (4, {"jobs": 1, "episodes": 40_000}),
        (3, {"jobs": 10, "episodes": 500, "agent_words": 50_000}),
        (2, {"jobs": 0}),
    ],
    ids=["alone", "many jobs", "one long job", "large agents", "empty"],
)
def test_every_job_gets_its_own_results(probe, ranks, plan):
    assert probe(ranks, {}, submissions=5, evaluators=2, **plan).stderr == ""


@pytest.mark.parametrize("ranks", [0, 2, 5])
def test_submissions_in_flight_together_each_get_their_own(probe, ranks):
    result = probe(ranks, {"longest": 2e-5}, jobs=60, episodes=7, submissions=20, in_flight=4)
    assert result.stderr == ""


def test_what_is_left_of_a_cancelled_submission_does_no_harm(probe):
    result = probe(
        4, {"longest": 2e-5}, jobs=100, episodes=5, submissions=16, evaluators=2, drops=True
    )
    assert result.report["dropped"] > 0
    assert result.stderr == ""


def test_a_hung_worker_is_played_around_and_left_behind(probe):
    result = probe(
        3,
        {"shortest": 1e-3, "longest": 1e-3, "slow": True, "trouble": "hang"},
        submissions=9,
        status=1,
    )
    assert "rank 1 does not answer" in result.stderr and result.report


def test_two_plays_that_differ_are_reported(probe):
    game = {"shortest": 2e-3, "longest": 2e-3, "slow": True, "trouble": "differ"}
    result = probe(3, game, submissions=30, jobs=20)
    assert "and 1 played the same episodes with different results" in result.stderr


@pytest.mark.parametrize(
    "trouble, status, message",
    [
        ("fail", 1, "rank 2: the simulator caught fire"),
        ("refuse", 2, "rank 2: no simulator on this node"),
        ("remark", 0, "rank 2: the simulator is warm"),
    ],
)
def test_a_worker_is_heard_on_rank_0(probe, trouble, status, message):
    game = {"shortest": 2e-3, "longest": 2e-3, "slow": True, "trouble": trouble, "rank": 2}
    assert probe(3, game, status, submissions=10).stderr.count(message) == 1
