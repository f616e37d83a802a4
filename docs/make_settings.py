"""Prints settings.md from the program's own tables.

python3 docs/make_settings.py build/evocade > docs/settings.md
"""

import json
import subprocess
import sys
from typing import Any

INTRODUCTION = """# Settings

Every setting of a [configuration](running.md#the-configuration). `evocade list NAME` prints the
same, and `docs/make_settings.py` writes this page from it. Some defaults give way to values that
are [fitted to the game](defaults.md).

At the top level there is only `seed`, a whole number that is 1 if not given. It fixes every bit of
the run."""


def listing(program: str, *name: str) -> Any:
    return json.loads(subprocess.check_output([program, "list", *name, "--json"]))


def print_component(component: dict[str, Any]) -> None:
    summary = component["summary"]
    print(f"\n### `{component['name']}`\n\n{summary[0].upper()}{summary[1:]}.")
    if component["settings"]:
        print("\n| key | default | allowed | meaning |\n| --- | --- | --- | --- |")
    for setting in component["settings"]:
        cells = [f"`{setting['name']}`", f"`{json.dumps(setting['default'])}`"]
        cells += [setting[key].replace("|", "\\|") for key in ("allowed", "help")]
        print(f"| {' | '.join(cells)} |")


def main(program: str) -> None:
    print(INTRODUCTION)
    groups = listing(program)
    for group in ("sections", "games", "methods"):
        print(f"\n## {group.capitalize()}")
        for entry in groups[group]:
            print_component(listing(program, entry["name"]))


if __name__ == "__main__":
    main(sys.argv[1])
