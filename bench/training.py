"""Runs a configuration for the scripts beside this one."""

import json
import subprocess
import tempfile
from pathlib import Path
from typing import Any

CONFIGS = Path(__file__).resolve().parents[1] / "configs"


def train(program: str, config: str, settings: dict[str, object]) -> dict[str, Any]:
    """The summary of a run in a folder that is thrown away."""
    with tempfile.TemporaryDirectory() as folder:
        command = [program, "run", str(CONFIGS / config), "--out", f"{folder}/run", "--json"]
        command += [f"--set={key}={json.dumps(value)}" for key, value in settings.items()]
        result = subprocess.run(command, capture_output=True, text=True)
    if result.returncode:
        raise SystemExit(result.stderr)
    summary: dict[str, Any] = json.loads(result.stdout)
    return summary
