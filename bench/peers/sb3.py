"""Stable-Baselines3's DQN, on the schedule of an Evocade run."""

from collections.abc import Callable
from typing import Any

from stable_baselines3 import DQN


def training(env: str, method: dict[str, Any], summary: dict[str, Any]) -> Callable[[], float]:
    """It plays as many steps and makes as many updates, in as many turns. Its work is one run."""
    turns = summary["generations"]
    model = DQN(
        "MlpPolicy",
        env,
        learning_starts=0,
        batch_size=method["batch"],
        train_freq=summary["steps"] // turns,
        gradient_steps=summary["updates"] // turns,
        policy_kwargs={"net_arch": method["hidden"]},
        seed=1,
        device="cpu",
    )

    def job() -> float:
        model.learn(turns * (summary["steps"] // turns))
        return 1

    return job
