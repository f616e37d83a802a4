"""What a release stored opens whole, and goes on. Each release's files are in tests/released."""

import json

import pytest
from harness import ROOT

RELEASED = ROOT / "tests/released"


@pytest.mark.parametrize("file", sorted(RELEASED.glob("*/*.h5")), ids=lambda file: file.stem)
def test_a_released_checkpoint_is_scored_and_resumed(evocade, file):
    recorded = json.loads((file.parent / "summaries.json").read_text())[file.stem]
    assert evocade.json("inspect", file)["state_hash"] == recorded["state_hash"]
    assert evocade.json("eval", file)["mean"] == recorded["test_score"]
    assert evocade.json("eval", file.with_suffix(".json"))["mean"] == recorded["test_score"]
    longer = f"stop.generations={recorded['generations'] + 1}"
    assert (
        evocade.json("resume", file, "--set", longer)["steps"]
        == recorded["steps_one_generation_on"]
    )


def test_a_setting_that_is_newer_than_a_run_is_no_change(evocade):
    resumed = evocade("resume", RELEASED / "0.1.0/es.h5", "--set", "stop.generations=9")
    changes = [line for line in resumed.stderr.splitlines() if "changed" in line]
    assert len(changes) == 1 and "stop.generations" in changes[0]
