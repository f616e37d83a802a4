"""Runs the real program, alone or under mpirun, in a test's own folder."""

import csv
import json
import os
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
CONFIGS = ROOT / "configs"
BUILD = Path(os.environ.get("EVOCADE_BUILD", ROOT / "build")).resolve()
PROGRAM = BUILD / "evocade"

ENVIRONMENT = os.environ | {
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_plm": "isolated",
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_btl": "self,vader",
    "OMPI_MCA_oob_tcp_if_include": "lo",
}


def launcher(ranks):
    return ["mpirun", "--oversubscribe", "--bind-to", "none", "-np", str(ranks)] if ranks else []


def sets(settings):
    """{"stop.generations": 3} as --set options."""
    return [x for key, value in settings.items() for x in ("--set", f"{key}={json.dumps(value)}")]


def path_with(folder, **scripts):
    """A PATH on which these shell scripts come before the programs of their names."""
    folder /= "stand-ins"
    folder.mkdir(exist_ok=True)
    for name, script in scripts.items():
        (folder / name).write_text(f"#!/bin/sh\n{script}\n")
        (folder / name).chmod(0o755)
    return f"{folder}:{os.environ['PATH']}"


def history(folder):
    with open(Path(folder) / "history.csv", newline="") as file:
        return list(csv.DictReader(file))


class Evocade:
    def __init__(self, folder, program=PROGRAM):
        self.folder, self.program = folder, program

    def start(self, *arguments, ranks=0, env=None):
        """With ranks=0 there is no launcher."""
        return subprocess.Popen(
            [*launcher(ranks), str(self.program), *map(str, arguments)],
            cwd=self.folder,
            env=ENVIRONMENT | (env or {}),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )

    def __call__(self, *arguments, status=0, **options):
        with self.start(*arguments, **options) as process:
            try:
                out, err = process.communicate(timeout=300)
            finally:
                process.terminate()
        assert process.returncode == status, err
        return subprocess.CompletedProcess(process.args, status, out, err)

    def json(self, *arguments, **options):
        return json.loads(self(*arguments, "--json", **options).stdout)

    def config(self, content, name="config.json"):
        path = self.folder / name
        path.write_text(json.dumps(content))
        return path


def available_isas():
    def runs(isa):
        return subprocess.run([PROGRAM, "list", "--isa", isa], capture_output=True).returncode == 0

    return [isa for isa in ("avx512", "avx2", "neon", "scalar") if runs(isa)]
