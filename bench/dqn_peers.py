"""DQN updates a second on one core, beside the same update compiled by JAX (pip install jax).

Usage: taskset -c 0 python3 bench/dqn_peers.py build/evocade [WIDTH...]

Evocade's figure is a whole Snake run's updates over all of its learning time. JAX gets one compiled
loop over a memory that is already full, and neither its compiling nor its random draws are timed.
"""

import sys
import time
from itertools import pairwise

import jax
import jax.numpy as jnp
from training import train

INPUTS, ACTIONS, BATCH, MEMORY, TARGET_EVERY = 11, 3, 32, 100_000, 500
GENERATIONS = {24: 100, 64: 30, 256: 3}  # of 5,000 updates, for each width of the two hidden layers

Network = list[jax.Array]  # weights and biases by turns
Learner = tuple[Network, Network, Network, jax.Array]  # with Adam's two moments and its step


def new_network(width: int) -> Network:
    network = []
    for n, (fan_in, fan_out) in enumerate(pairwise([INPUTS, width, width, ACTIONS])):
        weights = jax.nn.initializers.he_uniform()(jax.random.key(n), (fan_in, fan_out))
        network += [weights, jnp.zeros(fan_out)]
    return network


def predict(network: Network, seen: jax.Array) -> jax.Array:
    w1, b1, w2, b2, w3, b3 = network
    return jnp.maximum(jnp.maximum(seen @ w1 + b1, 0) @ w2 + b2, 0) @ w3 + b3


def squared_error(network: Network, target: Network, steps: jax.Array) -> jax.Array:
    before, after, chosen, rest = jnp.split(steps, [INPUTS, 2 * INPUTS, 2 * INPUTS + ACTIONS], 1)
    wanted = rest[:, 0] + 0.95 * rest[:, 1] * jnp.max(predict(target, after), axis=1)
    return jnp.mean(jnp.square(jnp.sum(predict(network, before) * chosen, axis=1) - wanted))


def learn(learner: Learner, memory: jax.Array, batches: jax.Array) -> Learner:
    """The updates between two copies to the target network."""
    target = learner[0]

    def update(n: int, state: Learner) -> Learner:
        network, means, squares, step = state
        slopes = jax.grad(squared_error)(network, target, memory[batches[n]])
        means = [m + 0.1 * (g - m) for m, g in zip(means, slopes, strict=True)]
        squares = [s + 0.001 * (g * g - s) for s, g in zip(squares, slopes, strict=True)]
        rate = 0.001 * jnp.sqrt(1 - 0.999**step) / (1 - 0.9**step)
        moves = [rate * m / (jnp.sqrt(s) + 1e-8) for m, s in zip(means, squares, strict=True)]
        return [w - move for w, move in zip(network, moves, strict=True)], means, squares, step + 1

    learned: Learner = jax.lax.fori_loop(0, TARGET_EVERY, update, learner)
    return learned


def jax_rate(width: int) -> float:
    """A row of the memory is two observations, a one-hot action, a reward and a flag."""
    keys = jax.random.split(jax.random.key(1), 3)
    flags = jax.random.bernoulli(keys[0], 0.3, (MEMORY, 2 * INPUTS + ACTIONS + 2))
    actions = jax.nn.one_hot(jax.random.randint(keys[1], (MEMORY,), 0, ACTIONS), ACTIONS)
    memory = flags.astype(jnp.float32).at[:, 2 * INPUTS : -2].set(actions)
    batches = jax.random.randint(keys[2], (TARGET_EVERY, BATCH), 0, MEMORY)
    network = new_network(width)
    zeros = [jnp.zeros_like(array) for array in network]
    compiled = jax.jit(learn)
    learner = compiled((network, zeros, zeros, jnp.ones(())), memory, batches)
    learner[-1].block_until_ready()
    updates, began = 0, time.process_time()
    while (seconds := time.process_time() - began) < 1.5:
        learner = compiled(learner, memory, batches)
        learner[-1].block_until_ready()
        updates += TARGET_EVERY
    return updates / seconds


def evocade_rate(program: str, width: int) -> float:
    settings: dict[str, object] = {
        "method.hidden": [width, width],
        "stop.generations": GENERATIONS.get(width, 3),
        "evaluation.test_episodes": 1,
        "checkpoint.every": 0,
    }
    summary = train(program, "snake-dqn.json", settings)
    return float(summary["updates"] / summary["seconds"]["breed"])


def main(program: str, widths: list[int]) -> None:
    print("| network | Evocade | JAX | ratio |\n| --- | --- | --- | --- |")
    for width in widths:
        ours, theirs = evocade_rate(program, width), jax_rate(width)
        print(f"| 11-{width}-{width}-3 | {ours:,.0f} | {theirs:,.0f} | {ours / theirs:.1f} |")


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main(sys.argv[1], [int(width) for width in sys.argv[2:]] or list(GENERATIONS))
