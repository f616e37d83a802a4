"""DQN's update on Snake's shapes, as one compiled JAX loop over a memory that is already full."""

from collections.abc import Callable
from itertools import pairwise

import jax
import jax.numpy as jnp

INPUTS, ACTIONS, MEMORY = 11, 3, 3200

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

    learned: Learner = jax.lax.fori_loop(0, len(batches), update, learner)
    return learned


def updates(width: int, batch: int, target_every: int) -> Callable[[], float]:
    """The job's work is in updates. Neither compiling nor the random draws are timed."""
    # A row of the memory is two observations, a one-hot action, a reward and a flag.
    keys = jax.random.split(jax.random.key(1), 3)
    flags = jax.random.bernoulli(keys[0], 0.3, (MEMORY, 2 * INPUTS + ACTIONS + 2))
    actions = jax.nn.one_hot(jax.random.randint(keys[1], (MEMORY,), 0, ACTIONS), ACTIONS)
    memory = flags.astype(jnp.float32).at[:, 2 * INPUTS : -2].set(actions)
    batches = jax.random.randint(keys[2], (target_every, batch), 0, MEMORY)
    network = new_network(width)
    zeros = [jnp.zeros_like(array) for array in network]
    start = (network, zeros, zeros, jnp.ones(())), memory, batches
    compiled = jax.jit(learn).lower(*start).compile()

    def job() -> float:
        jax.block_until_ready(compiled(*start))
        return target_every

    return job
