"""`evocade run SCRIPT` and `evocade check SCRIPT`, which let the job scripts start Python.

The script runs as usual, and the options given here override those of its call to evocade.run.
"""

import argparse
import json
import os
import re
import runpy
import sys
import tempfile
from contextlib import suppress
from dataclasses import replace

from . import _library as lib
from . import _training
from ._training import Call, Request, Stopped, Summary, rank

UNITS = {"": 1, "s": 1, "m": 60, "h": 3600, "d": 86400}
# As SLURM writes a time: after days come hours, and without days the last number is seconds.
WITH_DAYS = re.compile(r"(\d+)-(\d+)(?::(\d+))?(?::(\d+))?")
WITHOUT_DAYS = re.compile(r"()(?:(\d+):)?(\d+):(\d+)")


def _seconds(text: str) -> float:
    if clock := WITH_DAYS.fullmatch(text) or WITHOUT_DAYS.fullmatch(text):
        return sum(
            int(n or 0) * UNITS[unit] for n, unit in zip(clock.groups(), "dhms", strict=True)
        )
    if amount := re.fullmatch(r"(\d*\.?\d+)([smhd]?)", text.lower()):
        return float(amount[1]) * UNITS[amount[2]]
    raise argparse.ArgumentTypeError("must be a time such as 90 (seconds), 30m, 2d or 12:00:00")


def _parse(words: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser("evocade", description=__doc__, allow_abbrev=False)
    parser.add_argument("command", choices=["run", "check"])
    parser.add_argument("script", help="a Python file that calls evocade.run")
    parser.add_argument("--out", metavar="DIR", help="the run's folder")
    parser.add_argument("--resume", action="store_true", help="go on with the run there, if any")
    parser.add_argument("--set", metavar="KEY=VALUE", action="append", default=[])
    parser.add_argument("--time-limit", metavar="T", type=_seconds, help="such as 90, 30m or 12h")
    parser.add_argument(
        "--progress", choices=["auto", "bar", "lines", "none"], help="none hides it"
    )
    parser.add_argument("--accept-changed-game", action="store_true", help="go on with new code")
    parser.add_argument("--json", action="store_true", help="print the summary")
    parser.add_argument("--no-trial", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_intermixed_args(words)
    if not os.path.isfile(options.script):
        parser.error(f"there is no script {options.script}")
    return options


def _run(options: argparse.Namespace, call: Call, request: Request) -> Summary:
    request = replace(
        request,
        out=options.out or request.out,
        resume=options.resume or request.resume,
        overrides=request.overrides + options.set,
        time_limit=options.time_limit or request.time_limit,
        progress=options.progress != "none" and request.progress,
        accept_changed_game=options.accept_changed_game or request.accept_changed_game,
    )
    summary = None
    try:
        summary = call(request)
    except Stopped as stop:
        summary = stop.summary
        raise
    finally:
        if summary and options.json and rank() == 0:
            print(json.dumps(summary, indent=2), flush=True)
    return summary


def _check(options: argparse.Namespace, call: Call, request: Request) -> Summary:
    """Starts the run in a scratch folder, and stops it before its first generation."""
    overrides = request.overrides + options.set
    with tempfile.TemporaryDirectory() as folder, suppress(Stopped):
        call(Request(os.path.join(folder, "run"), overrides=overrides, progress=lambda _: True))
    print(f"evocade: {options.script} is valid", file=sys.stderr)
    sys.exit(lib.OK)


def obey(words: list[str]) -> int:
    """Returns the exit code."""
    options = _parse(words)
    trained = False

    def supervise(call: Call, request: Request) -> Summary:
        nonlocal trained
        if trained:
            raise lib.BadInput("it trains more than once, so start it with python")
        trained = True
        return (_run if options.command == "run" else _check)(options, call, request)

    _training.supervisor = supervise
    sys.argv = [options.script]
    sys.path[0] = os.path.dirname(os.path.realpath(options.script))
    try:
        runpy.run_path(options.script, run_name="__main__")
        if not trained:
            raise lib.BadInput("it never calls evocade.run")
    except lib.Error as error:
        print(f"evocade: {options.script}: {error}", file=sys.stderr)
        return lib.BAD_INPUT if isinstance(error, lib.BadInput) else lib.FAILED
    return lib.OK
