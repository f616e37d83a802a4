"""CartPole rollouts of a population of 4-6-2 tanh networks, as one compiled JAX loop.

Every quantity is a vector over the population. A finished episode keeps its place, and its steps
still count as work, which favours JAX.
"""

from collections.abc import Callable

import jax
import jax.numpy as jnp

POPULATION, STEPS = 256, 500  # the fastest population of those from 32 to 4,096
SHAPES = [(6, 1 + 4), (2, 1 + 6)]  # of the layers: nodes, and each one's bias and weights
GRAVITY, FORCE, MASS, POLE_MASS, HALF_LENGTH, TIME_STEP = 9.8, 10, 1.1, 0.1, 0.5, 0.02
TRACK_END, MAX_ANGLE = 2.4, 0.20944

Vectors = list[jax.Array]


def layer(nodes: jax.Array, inputs: Vectors) -> Vectors:
    return [sum((w * x for w, x in zip(node[1:], inputs, strict=True)), node[0]) for node in nodes]


def advance(cart: Vectors, force: jax.Array) -> Vectors:
    """The angle is small while an episode lasts, so short series give its sine and cosine."""
    _, speed, angle, spin = cart
    square = angle * angle
    sine = angle * (1 + square * (square / 120 - 1 / 6))
    cosine = 1 + square * (square / 24 - 1 / 2)
    lever = POLE_MASS * HALF_LENGTH / MASS
    push = force / MASS + lever * spin * spin * sine
    angular = (GRAVITY * sine - cosine * push) / (HALF_LENGTH * 4 / 3 - lever * cosine * cosine)
    rates = [speed, push - lever * angular * cosine, spin, angular]
    return [value + TIME_STEP * rate for value, rate in zip(cart, rates, strict=True)]


def play(hidden: jax.Array, output: jax.Array, starts: jax.Array) -> jax.Array:
    def step(_: int, state: Vectors) -> Vectors:
        *cart, score = state
        upright = (jnp.abs(cart[0]) <= TRACK_END) & (jnp.abs(cart[2]) <= MAX_ANGLE)
        left, right = layer(output, [jnp.tanh(total) for total in layer(hidden, cart)])
        moved = advance(cart, jnp.where(right > left, FORCE, -FORCE))
        kept = [jnp.where(upright, new, old) for new, old in zip(moved, cart, strict=True)]
        return [*kept, score + upright]

    return jax.lax.fori_loop(0, STEPS, step, [*starts, jnp.zeros(POPULATION)])[-1]


def rollouts() -> Callable[[], float]:
    """The job's work is in steps. Neither compiling nor drawing the networks is timed."""
    layers = [jax.random.normal(jax.random.key(n), (*s, POPULATION)) for n, s in enumerate(SHAPES)]
    starts = jax.random.uniform(jax.random.key(2), (4, POPULATION), minval=-0.05, maxval=0.05)
    compiled = jax.jit(play).lower(*layers, starts).compile()

    def job() -> float:
        compiled(*layers, starts).block_until_ready()
        return POPULATION * STEPS

    return job
