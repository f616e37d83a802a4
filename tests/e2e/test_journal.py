"""Generations and tests that are longer than a job."""

import random

import pytest
from survival import outcome, running, wait_until
from user_code import USER_CODE, build


@pytest.fixture
def slow_run(evocade):
    """Writes a configuration whose episodes take about 0.1 s."""
    simulator = build(USER_CODE / "simulator.c", evocade.folder / "echo")

    def configure(population, test_episodes, seed=1):
        return evocade.config(
            {
                "seed": seed,
                "game": {"command": [str(simulator), "sleep=0.2"]},
                "method": {"name": "ga", "population": population},
                "evaluation": {"validation_episodes": 1, "test_episodes": test_episodes},
                "stop": {"generations": 1},
            }
        )

    return configure


def played(evocade):
    log = evocade.folder / "sleeps.log"
    return len(log.read_text().splitlines()) if log.exists() else 0


def test_short_jobs_on_16_ranks_finish_a_long_generation_and_a_long_test(evocade, slow_run):
    config = slow_run(500, 170)
    words = "run", config, "--out=run", "--resume", "--time-limit=2.5"
    for launches in range(1, 20):  # noqa: B007
        with evocade.start(*words, ranks=16) as process:
            errors = process.communicate()[1]
        assert process.returncode in (0, 75), errors
        if process.returncode == 0:
            break
    assert process.returncode == 0 and launches > 2
    assert not (evocade.folder / "run/episodes.journal").exists()
    evocade("run", config, "--out=straight", ranks=16)
    assert outcome(evocade.folder / "run") == outcome(evocade.folder / "straight")


def kill_once_journalled(evocade, config, out):
    journal = evocade.folder / out / "episodes.journal"
    with running(evocade, "run", config, "--out", out):
        wait_until(lambda: journal.exists() and journal.stat().st_size > 0)
    return journal


def test_a_kill_keeps_the_journal_and_a_damaged_or_foreign_one_is_passed_over(evocade, slow_run):
    foreign = kill_once_journalled(evocade, slow_run(30, 1, seed=2), "foreign").read_bytes()
    config = slow_run(30, 1)
    evocade("run", config, "--out=straight", ranks=8)

    def flip(whole):
        spot = random.Random(1).randrange(len(whole))
        return whole[:spot] + bytes([whole[spot] ^ 0x40]) + whole[spot + 1 : -3]

    episodes = {}
    for out, change in {"kept": bytes, "damaged": flip, "swapped": lambda _: foreign}.items():
        journal = kill_once_journalled(evocade, config, out)
        journal.write_bytes(change(journal.read_bytes()))
        before = played(evocade)
        evocade("resume", out)
        episodes[out] = played(evocade) - before
        assert outcome(evocade.folder / out) == outcome(evocade.folder / "straight")
    assert episodes["kept"] < episodes["swapped"]
