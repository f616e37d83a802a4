"""The `evocade` command that pip installs: the C program, which here also takes Python scripts.

It stands outside the package so that starting the C program does not wait for NumPy to load.
"""

import os
import re
import signal
import sys

SCRIPT = re.compile(r"[^=]*\.py")  # and not the value of a --set


def main() -> None:
    words = sys.argv[1:]
    if words and words[0] in ("run", "check") and any(map(SCRIPT.fullmatch, words)):
        from evocade._script import obey

        sys.exit(obey(words))
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Python ignores it, and exec would keep that
    os.execv(os.path.join(os.path.dirname(__file__), "evocade", "evocade"), ["evocade", *words])
