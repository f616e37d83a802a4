"""The quick configurations learn what their first lines promise."""

import pytest
from harness import CONFIGS, sets


@pytest.mark.parametrize(
    ("name", "least"),
    [("dino-ga", 9900), ("dino-ga-hard", 9000), ("cartpole-ga", 495), ("cartpole-cmaes", 495)],
)
def test_a_configuration_masters_its_game(evocade, name, least):
    result = evocade.json("run", CONFIGS / f"{name}.json", "--out", "run")
    assert result["test_score"] >= least


def test_snake_learns_to_fill_most_of_a_small_board(evocade):
    small = sets({"game.width": 6, "game.height": 4, "stop.generations": 200, "stop.score": 20})
    result = evocade.json("run", CONFIGS / "snake-es.json", "--out", "run", *small)
    assert result["test_score"] >= 19  # of 21
