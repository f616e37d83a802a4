"""The `evocade` command that pip installs: the C program, which here also takes Python scripts and
Gymnasium ids.

It stands outside the package so that the program waits for NumPy only if it needs an environment.
"""

import ctypes as c
import os
import re
import signal
import sys

SCRIPT = re.compile(r"[^=]*\.py")  # and not the value of a --set
INTERRUPT = signal.SIGURG  # as in the package


def _make_environment(name: bytes, keywords: bytes | None, address: int) -> int | None:
    sys.stdout = sys.stderr  # what an environment prints must stay out of --json's answer
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
    if not {"DISPLAY", "WAYLAND_DISPLAY"} & os.environ.keys():  # or SDL complains
        os.environ.setdefault("SDL_VIDEODRIVER", "dummy")
    try:
        from evocade._by_id import make_environment
        from evocade._interruption import interrupt_game
    except Exception as error:
        sys.stderr.write(f"evocade: cannot import the Python package: {error}\n")
        os._exit(1)
    signal.signal(INTERRUPT, interrupt_game)
    return make_environment(name, keywords, address)


def _run_c_program(words: list[str]) -> int:
    # It gets the signals as a program of its own would.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    packaged = os.path.join(os.path.dirname(__file__), "evocade", "libevocade.so")
    folder = os.path.dirname(os.environ.get("EVOCADE_LIBRARY", packaged))
    program = c.CDLL(os.path.join(folder, "libevocade_program.so"))
    argv = (c.c_char_p * (len(words) + 2))(b"evocade", *map(os.fsencode, words))
    maker = c.CFUNCTYPE(c.c_void_p, c.c_char_p, c.c_char_p, c.c_void_p)(_make_environment)
    return int(program.evo_run_program(len(words) + 1, argv, maker, int(INTERRUPT)))


def main() -> None:
    words = sys.argv[1:]
    if words and words[0] in ("run", "check") and any(map(SCRIPT.fullmatch, words)):
        from evocade._script import obey

        sys.exit(obey(words))
    sys.exit(_run_c_program(words))
