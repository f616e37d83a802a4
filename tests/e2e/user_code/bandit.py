"""A command game of one step, whose rules are in rules.py beside it."""

import json
import sys

import rules

print(
    json.dumps({"name": "bandit", "inputs": 1, "actions": 2} | getattr(rules, "GAME", {})),
    flush=True,
)
for line in sys.stdin:
    request, number = line.split()
    if request == "reset":
        seed = int(number)
        print(1, flush=True)
    else:
        print(rules.pay(int(number), seed), 1, 1, *getattr(rules, "OBJECTIVES", []), flush=True)
