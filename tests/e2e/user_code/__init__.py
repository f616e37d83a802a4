"""Games as users write them, and how users build them."""

import shutil
import subprocess
import sys
from pathlib import Path

from harness import ROOT

USER_CODE = Path(__file__).parent
EXAMPLES = ROOT / "examples"


def build(source, output, *flags):
    warnings = ["-Wall", "-Wextra", "-Werror"]
    command = ["cc", "-O1", *warnings, f"-I{ROOT}/include", source, "-o", output, *flags, "-lm"]
    subprocess.run(command, check=True)
    return output


def build_plugin(source, output, *flags):
    return build(source, output, "-shared", "-fPIC", *flags)


def bandit(evocade, pay, more="", generations=10, **sections):
    """Writes a command game that pays `pay`, an expression of `action` and `seed`."""
    shutil.copy(USER_CODE / "bandit.py", evocade.folder)
    (evocade.folder / "rules.py").write_text(f"{more}\ndef pay(action, seed):\n    return {pay}\n")
    return evocade.config(
        {
            "game": {"command": [sys.executable, "-B", "bandit.py"]},
            "method": {"name": "ga", "population": 20},
            "stop": {"generations": generations},
        }
        | sections,
        "bandit.json",
    )


# What the views make of two texts of scenes.c.
CLEANED_TEXT = "</script>&?[2J??????? café %s"
CUT_TEXT = ("0123456789" * 6)[:59]


def scenes(evocade, *flags, max_steps=100_000):
    """Builds scenes.c, and writes its configuration."""
    build_plugin(USER_CODE / "scenes.c", evocade.folder / "scenes.so", *flags)
    return evocade.config(
        {
            "game": {"plugin": "scenes.so", "max_steps": max_steps},
            "method": {"name": "ga", "population": 10},
            "evaluation": {"episodes": 1, "validation_episodes": 2, "test_episodes": 2},
            "stop": {"generations": 1},
        }
    )
