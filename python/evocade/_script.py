"""`evocade run SCRIPT` and `evocade check SCRIPT`, which let the job scripts start Python.

The script runs as usual, and the options given here override those of its call to evocade.run.
"""

import argparse
import json
import os
import re
import shutil
import sys
import tempfile
import types
from dataclasses import replace
from pathlib import Path

from . import _library as lib
from . import _training
from ._making import missing_module
from ._stopped import Stopped
from ._training import Call, Request, Summary, rank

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
    parser.add_argument(
        "--accept-changed-game", action="store_true", help="go on with a changed game"
    )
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


def _copy_for_check(run: Path, scratch: Path) -> None:
    """As much as a resume compares."""
    newest = sorted(run.glob("checkpoints/gen-*.h5"), key=lambda file: (len(file.name), file.name))[
        -2:
    ]
    (scratch / "checkpoints").mkdir(parents=True)
    for file in [
        *run.glob("config.json"),
        *run.glob("champion.json"),
        *run.glob("game-identity.json"),
        *run.glob("start-agent.json"),
        *run.glob("game.build"),
        *newest,
    ]:
        shutil.copyfile(file, scratch / file.relative_to(run))


def _check(options: argparse.Namespace, call: Call, request: Request) -> Summary:
    """Starts the run in a scratch folder, and stops it before its first generation."""
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder, "run")
        if options.out and Path(options.out, "config.json").exists():
            _copy_for_check(Path(options.out), scratch)
        trial = Request(
            scratch,
            resume=True,
            overrides=request.overrides + options.set,
            progress=lambda _: True,
            accept_changed_game=options.accept_changed_game or request.accept_changed_game,
        )
        try:
            summary = call(trial)
        except Stopped as stop:
            summary = stop.summary
    doubtful = summary["repeatable"] is False
    verdict = "can be trained, but its game is not repeatable" if doubtful else "is valid"
    print(f"evocade: {options.script} {verdict}", file=sys.stderr)
    sys.exit(lib.OK)


def _run_as_main(script: str) -> None:
    """The job scripts run a copy, which must find its files and modules beside the original."""
    origin = os.environ.pop("EVOCADE_SCRIPT_ORIGIN", script)
    main = sys.modules["__main__"] = types.ModuleType("__main__")
    main.__file__ = origin
    sys.argv = [origin]
    sys.path[0] = os.path.dirname(os.path.realpath(origin))
    exec(compile(Path(script).read_bytes(), script, "exec"), vars(main))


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
    try:
        try:
            _run_as_main(options.script)
        except ModuleNotFoundError as error:
            raise missing_module(error) from error
        if not trained:
            raise lib.BadInput("it never calls evocade.run")
    except Stopped:
        return lib.STOPPED
    except lib.Error as error:
        print(f"evocade: {options.script}: {error}", file=sys.stderr)
        return lib.BAD_INPUT if isinstance(error, lib.BadInput) else lib.FAILED
    return lib.OK
