#!/usr/bin/env python3
"""A command game: keep a room at 20 degrees while the weather drifts."""

import json
import random
import sys

GAME = {
    "name": "thermostat",
    "inputs": ["room", "outside"],
    "controls": [{"name": "heater", "low": 0, "high": 1}],
    "max_steps": 50,
}
GOES_ON = 0


def main() -> None:
    chance = random.Random()
    room = outside = 0.0
    print(json.dumps(GAME), flush=True)
    for line in sys.stdin:
        request, value = line.split()
        if request == "reset":
            chance.seed(int(value))
            room, outside = chance.uniform(15, 25), chance.uniform(-5, 15)
        else:
            outside += chance.uniform(-1, 1)
            room += 4 * float(value) + 0.1 * (outside - room)
            print(-abs(room - 20), GOES_ON, end=" ")
        print((room - 20) / 5, outside / 10, flush=True)


if __name__ == "__main__":
    main()
