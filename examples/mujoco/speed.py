"""CPU time of a step with random actions, resets included: the plugin and Gymnasium in turn.

Run it where setup.sh was run. The plugin gets a process of its own, since importing mujoco
turns on timers in the library that both would share.
"""

import json
import resource
import statistics
import subprocess
import time
from pathlib import Path

import gymnasium
import numpy as np

ROUNDS = 3
# Episodes in a round, for some thousands of steps.
TASKS = {
    "swimmer": ("Swimmer-v5", 10),
    "hopper": ("Hopper-v5", 300),
    "half-cheetah": ("HalfCheetah-v5", 10),
    "walker2d": ("Walker2d-v5", 300),
    "ant": ("Ant-v5", 30),
    "humanoid": ("Humanoid-v5", 150),
}


def seconds_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def play_plugin(name: str, episodes: int) -> tuple[float, int]:
    config = Path(__file__).with_name(f"{name}.json")
    options = ["--policy", "random", "--episodes", str(episodes), "--json"]
    start = seconds_of_children()
    result = json.loads(subprocess.check_output(["evocade", "eval", str(config), *options]))
    return seconds_of_children() - start, result["steps"]


def plugin_step(name: str, episodes: int) -> float:
    """A run of one episode is subtracted, for the program's start."""
    (short, few), (long, many) = play_plugin(name, 1), play_plugin(name, 1 + episodes)
    return (long - short) / (many - few)


def gymnasium_step(task: str, episodes: int) -> float:
    env = gymnasium.make(task)
    space = env.action_space
    assert isinstance(space, gymnasium.spaces.Box)
    actions = np.random.default_rng(1).uniform(space.low, space.high, (9973, len(space.low)))
    env.reset(seed=1)
    steps, start = 0, time.thread_time()
    while episodes:
        if any(env.step(actions[steps % len(actions)])[2:4]):
            episodes -= 1
            env.reset()
        steps += 1
    return (time.thread_time() - start) / steps


for name, (task, episodes) in TASKS.items():
    rounds = [(plugin_step(name, episodes), gymnasium_step(task, episodes)) for _ in range(ROUNDS)]
    ours, theirs = (1e6 * statistics.median(times) for times in zip(*rounds, strict=True))
    print(f"{task:15} plugin {ours:4.0f} µs   Gymnasium {theirs:4.0f} µs")
