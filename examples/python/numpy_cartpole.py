"""CartPole in NumPy, for thousands of episodes in each call."""

from typing import Any

import numpy as np
from gymnasium.spaces import Box, Discrete

import evocade

GRAVITY, CART_MASS, POLE_MASS, HALF_LENGTH, FORCE, TIME_STEP = 9.8, 1.0, 0.1, 0.5, 10.0, 0.02
MASS, LEVER = CART_MASS + POLE_MASS, POLE_MASS * HALF_LENGTH
TRACK_END, MAX_ANGLE = 2.4, 12 * np.pi / 180
PUSHES = np.array([-FORCE, FORCE], np.float32)


class CartPole(evocade.VectorGame):
    observation_space = Box(-np.inf, np.inf, (4,))
    action_space = Discrete(2)
    max_steps = 500

    def reset(self, seeds: Any) -> tuple[Any, Any]:
        state = tuple((0.1 * evocade.roll(seeds) - 0.05).astype(np.float32) for _ in range(4))
        return state, np.stack(state, axis=1)

    def step(self, state: Any, actions: Any) -> tuple[Any, ...]:
        x, speed, angle, spin = state
        sine, cosine = np.sin(angle), np.cos(angle)
        push = (PUSHES[actions] + LEVER * spin * spin * sine) / MASS
        inertia = HALF_LENGTH * (4 / 3 - POLE_MASS / MASS * cosine * cosine)
        angular = (GRAVITY * sine - cosine * push) / inertia
        linear = push - LEVER / MASS * angular * cosine

        x, speed = x + TIME_STEP * speed, speed + TIME_STEP * linear
        angle, spin = angle + TIME_STEP * spin, spin + TIME_STEP * angular
        fallen = (np.abs(x) > TRACK_END) | (np.abs(angle) > MAX_ANGLE)
        state = x, speed, angle, spin
        return state, np.stack(state, axis=1), 1.0, fallen


if __name__ == "__main__":
    evocade.run({"method": {"name": "neat"}, "stop": {"score": 500}}, env=CartPole())
